"""The `exercise` fence: a box that holds a starter which `puremlp check` itself offers.

`form=batch` is a `gradients` function, `part="Lesson 3"` is that part of the course's file, and
`whole` is all of that file.
"""

import json
from html import escape

from markdown import Extension, Markdown
from markdown.preprocessors import Preprocessor

from puremlp.tutor.check import starter
from puremlp.tutor.course import parts

from . import fences
from .highlight import highlight


class Exercises(Extension):
    def extendMarkdown(self, md: Markdown) -> None:
        md.preprocessors.register(Starters(md), "exercises", 27)  # before other fences


class Starters(Preprocessor):
    def run(self, lines: list[str]) -> list[str]:
        return fences.replace("\n".join(lines), self.rewrite).split("\n")

    def rewrite(self, fence: fences.Fence) -> str | None:
        if fence.language != "exercise":
            return None
        if form := fence.options.get("form"):
            kind, source = f'data-exercise="{form}"', starter(form)
        elif part := fence.options.get("part"):
            kind, source = f'data-part="{part}"', parts.split(parts.starter())[part]
        else:
            kind, source = f'data-whole="{escape(_layout())}"', parts.starter()
        box = f'<div class="example" {kind} data-search-exclude>{highlight(source, "python")}</div>'
        return self.md.htmlStash.store(box)


def _layout() -> str:
    """Each part's name, heading and starter, so that the page can join the file without Python."""
    texts, headings = parts.split(parts.starter()), parts.HEADING.finditer(parts.starter())
    return json.dumps([[heading[1], heading[0], texts[heading[1]]] for heading in headings])
