"""Where MkDocs calls the tooling."""

import os
import sys
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page
from mkdocs.utils import get_relative_url

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))  # MkDocs loads this as a lone file

from docs.tooling import cross_references, npm, runtime, search
from docs.tooling.exercises import Exercises
from docs.tooling.extension import Site, log
from puremlp.tutor import lessons

site = Site()


def on_config(config: MkDocsConfig) -> None:
    npm.install()
    os.environ["COLUMNS"] = "80"  # for the commands' help, as in the browser
    config["markdown_extensions"] += [site, Exercises(site)]


def on_files(files: Files, config: MkDocsConfig) -> None:
    katex = npm.MODULES / "katex" / "dist"
    for path in [katex / "katex.min.css", *katex.glob("fonts/*.woff2")]:
        address = f"assets/katex/{path.relative_to(katex).as_posix()}"
        files.append(File.generated(config, address, abs_src_path=str(path)))
    for file in runtime.files(config):
        files.append(file)


def on_nav(nav: Navigation, config: MkDocsConfig, files: Files) -> None:
    site.pages = [page.file.src_uri for page in nav.pages]
    for fault in cross_references.faults():
        log.warning("cross-references: %s", fault)


def on_page_markdown(markdown: str, page: Page, config: MkDocsConfig, files: Files) -> str:
    site.page = page.file.src_uri
    os.environ[lessons.SITE] = get_relative_url(".", page.url)  # so that outputs link to lessons
    search.rank(page)
    return markdown.replace("{wheel}", runtime.WHEEL)
