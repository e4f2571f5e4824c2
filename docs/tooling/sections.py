"""The sections of a page, and the functions that each one shows."""

import re
from typing import NamedTuple

from markdown.extensions.toc import slugify

from . import DOCS, fences

HEADING = r"^(?P<level>#+) (?P<title>[^\n]*?)(?: *\{ *#(?P<anchor>[\w.-]+) *\})? *$"
HEADING_OR_FENCE = re.compile(f"{HEADING}|{fences.FENCE.pattern}", fences.FENCE.flags)


class Section(NamedTuple):
    """`shown` maps a function's name to the LaTeX beside it, here or in a subsection."""

    title: str
    shown: dict[str, str]


def sections_of(page: str) -> dict[str, Section]:
    """The page's sections in order, by "page.md#anchor". A missing page has none."""
    path = DOCS / page
    sections: dict[str, Section] = {}
    open_sections: dict[int, Section] = {}
    for match in HEADING_OR_FENCE.finditer(path.read_text("utf-8") if path.exists() else ""):
        if match["level"]:
            level, section = len(match["level"]), Section(match["title"], {})
            sections[f"{page}#{match['anchor'] or slugify(section.title, '-')}"] = section
            open_sections = {n: s for n, s in open_sections.items() if n < level} | {level: section}
        elif match["language"] == "equation":
            fence = fences.parse(match)
            for section in open_sections.values():
                section.shown.update(dict.fromkeys(fence.options, fence.body.strip()))
    return sections


def section_at(pointer: str) -> Section | None:
    return sections_of(pointer.partition("#")[0]).get(pointer)
