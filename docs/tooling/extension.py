"""The Markdown extension: runs the examples, quotes the source and typesets the formulas."""

import logging
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from markdown import Extension, Markdown
from markdown.postprocessors import Postprocessor
from markdown.preprocessors import Preprocessor

from . import fences, formulas
from .examples import Examples

log = logging.getLogger("mkdocs.puremlp")  # under `--strict`, a warning here fails the build


class Site(Extension):
    """`page` names the page being built, for the warnings."""

    page = ""

    def extendMarkdown(self, md: Markdown) -> None:
        md.preprocessors.register(Blocks(md, self.complain), "blocks", 28)  # before other fences
        md.postprocessors.register(Formulas(md, self.complain), "formulas", 1)

    def complain(self, problem: str) -> None:
        log.warning("%s: %s", self.page, problem)


class Blocks(Preprocessor):
    def __init__(self, md: Markdown, complain: Callable[[str], None]) -> None:
        super().__init__(md)
        self.complain = complain

    def run(self, lines: list[str]) -> list[str]:
        with TemporaryDirectory() as folder:
            examples = Examples(Path(folder), self.complain)

            def rewrite(fence: fences.Fence) -> str | None:
                markup = examples.render(fence)
                return markup and self.md.htmlStash.store(markup)

            return fences.replace("\n".join(lines), rewrite).split("\n")


class Formulas(Postprocessor):
    def __init__(self, md: Markdown, complain: Callable[[str], None]) -> None:
        super().__init__(md)
        self.complain = complain

    def run(self, text: str) -> str:
        return formulas.typeset(text, self.complain)
