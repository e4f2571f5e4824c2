"""Coloured code, in the markup that the theme styles."""

import pygments
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_name


def highlight(source: str, language: str) -> str:
    lexer = get_lexer_by_name("text" if language in ("", "csv", "tsv") else language)
    return str(pygments.highlight(source, lexer, HtmlFormatter(wrapcode=True))).strip()


def highlight_wrapping(source: str) -> str:
    """Python whose long lines wrap under their own indentation, so that none is ever clipped."""
    coloured = pygments.highlight(source, get_lexer_by_name("python"), HtmlFormatter(nowrap=True))
    lines = (
        f'<span class="line" style="--indent: {len(plain) - len(plain.lstrip())}ch">{line}\n</span>'
        for plain, line in zip(source.splitlines(), coloured.splitlines())
    )
    return f'<div class="highlight"><pre><code>{"".join(lines)}</code></pre></div>'
