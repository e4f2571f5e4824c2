"""Coloured code, in the markup that the theme styles."""

import pygments
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_name


def highlight(source: str, language: str) -> str:
    lexer = get_lexer_by_name("text" if language in ("", "csv", "tsv") else language)
    return str(pygments.highlight(source, lexer, HtmlFormatter(wrapcode=True))).strip()
