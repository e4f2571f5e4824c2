"""The Markdown extension: runs the examples, quotes the source and typesets the formulas."""

import logging
from pathlib import Path
from tempfile import TemporaryDirectory

from markdown import Extension, Markdown
from markdown.postprocessors import Postprocessor
from markdown.preprocessors import Preprocessor

from . import cross_references, equations, fences, formulas
from .examples import Examples

log = logging.getLogger("mkdocs.puremlp")  # under `--strict`, a warning here fails the build


class Site(Extension):
    """`pages` are the site's pages in reading order, and `page` is the one being built."""

    pages: list[str]
    page = ""

    def extendMarkdown(self, md: Markdown) -> None:
        md.preprocessors.register(Blocks(md, self), "blocks", 28)  # before other fences
        md.postprocessors.register(Formulas(md, self), "formulas", 1)

    def complain(self, problem: str) -> None:
        log.warning("%s: %s", self.page, problem)


class Blocks(Preprocessor):
    def __init__(self, md: Markdown, site: Site) -> None:
        super().__init__(md)
        self.site = site

    def run(self, lines: list[str]) -> list[str]:
        with TemporaryDirectory() as folder:
            examples = Examples(Path(folder), self.site.complain)
            page = fences.replace("\n".join(lines), lambda fence: self.rewrite(fence, examples))
        return page.split("\n")

    def rewrite(self, fence: fences.Fence, examples: Examples) -> str | None:
        if fence.language == "equation":
            return equations.render(fence, self.md.htmlStash.store, self.site.complain)
        if fence.language == "equation_index":
            return cross_references.indexes(self.site.pages)
        if fence.language == "test_listings":
            return cross_references.test_listings()
        markup = examples.render(fence)
        return markup and self.md.htmlStash.store(markup)


class Formulas(Postprocessor):
    def __init__(self, md: Markdown, site: Site) -> None:
        super().__init__(md)
        self.site = site

    def run(self, text: str) -> str:
        return formulas.typeset(text, self.site.complain)
