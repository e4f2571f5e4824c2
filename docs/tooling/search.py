"""What search finds first: a page that teaches a concept, before one that only uses its name."""

from mkdocs.structure.pages import Page

# A page's score is multiplied by the boost of its title in the nav, or else of its tab. The theme
# counts a word in a heading 1,000 times, and the API has a heading for every function.
BOOSTS = {"Lessons": 12_000, "Guides": 10_000, "Reference": 100, "For maintainers": 10, "API": 1}
OTHER_BOOST = 3_000

# Words that a page is about, and that none of its headings holds.
KEYWORDS = {
    "draw.md": ["handwriting"],
    "own-data.md": ["CSV", "Excel"],
    "when-training-goes-wrong.md": ["NaN", "diagnose"],
}


def rank(page: Page) -> None:
    boosts = (BOOSTS[item.title] for item in (page, *page.ancestors) if item.title in BOOSTS)
    page.meta.setdefault("search", {}).setdefault("boost", next(boosts, OTHER_BOOST))
    page.meta.setdefault("tags", KEYWORDS.get(page.file.src_uri))
