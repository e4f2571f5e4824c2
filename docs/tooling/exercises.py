"""The `exercise` fence: a box that holds the starter which `puremlp check` itself offers."""

from markdown import Extension, Markdown
from markdown.preprocessors import Preprocessor

from puremlp.tutor.check import starter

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
        form = fence.options["form"]
        code = highlight(starter(form), "python")
        box = f'<div class="example" data-exercise="{form}" data-search-exclude>{code}</div>'
        return self.md.htmlStash.store(box)
