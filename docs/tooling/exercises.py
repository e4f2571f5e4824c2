"""Each lesson's exercise, which is added to its end, and the `exercise` fence.

`part="Lesson 3"` is a box for that part of the student's file. With no part, it is the whole file.
"""

import json
from html import escape

from markdown import Extension, Markdown
from markdown.preprocessors import Preprocessor

from puremlp.tutor.course import parts

from . import DOCS, fences
from .extension import Site
from .highlight import highlight

FOLDER = DOCS / "assets/live/exercises"  # a file for each lesson, named as its page is
HEADING = "## Write it yourself {#write-it-yourself}"


class Exercises(Extension):
    def __init__(self, site: Site) -> None:
        super().__init__()
        self.site = site

    def extendMarkdown(self, md: Markdown) -> None:
        md.preprocessors.register(Boxes(md, self.site), "exercises", 27)  # before other fences


class Boxes(Preprocessor):
    def __init__(self, md: Markdown, site: Site) -> None:
        super().__init__(md)
        self.site = site

    def run(self, lines: list[str]) -> list[str]:
        page = "\n".join(lines)
        if HEADING in lines:
            page += "\n\n" + (FOLDER / self.site.page).read_text(encoding="utf-8")
        return fences.replace(page, self.rewrite).split("\n")

    def rewrite(self, fence: fences.Fence) -> str | None:
        if fence.language != "exercise":
            return None
        name, starters = fence.options.get("part", ""), parts.split(parts.starter())
        layout = _layout()[: [*starters].index(name) + 1 if name else None]
        data = f'data-exercise="{name}" data-parts="{escape(json.dumps(layout))}"'
        code = highlight(starters[name] if name else parts.starter(), "python")
        return self.md.htmlStash.store(
            f'<div class="example" {data} data-search-exclude>{code}</div>'
        )


def pages() -> dict[str, str]:
    """The page that each part's box is on."""
    return {
        fences.parse(match).options["part"]: path.name
        for path in FOLDER.glob("*.md")
        for match in fences.FENCE.finditer(path.read_text(encoding="utf-8"))
        if match["language"] == "exercise"
    }


def _layout() -> list[dict[str, str | None]]:
    """What the page must know of each part, to keep the file and to join it without Python."""
    starters, page_of = parts.split(parts.starter()), pages()
    return [
        {"name": h[1], "heading": h[0], "starter": starters[h[1]], "page": page_of.get(h[1])}
        for h in parts.HEADING.finditer(parts.starter())
    ]
