"""What the tutor has to say, as a headline and cards, in plain text or HTML."""

from collections.abc import Callable
from html import escape
from textwrap import fill
from typing import NamedTuple

from ..text import for_stdout, printable
from . import lessons

Link = Callable[[str], str]

WIDTH = 88
GOOD, BAD = "#2e9e5b", "#d9622b"  # readable on light and on dark


class Card(NamedTuple):
    """A title, a paragraph, labelled lines, and a "page.md#anchor". A "line 7" is of code."""

    title: str
    words: str
    lines: list[tuple[str, str]]
    lesson: str = ""


def as_text(headline: str, cards: list[Card]) -> str:
    """For a terminal or `print`."""
    parts = [_wrapped(headline, "")]
    for title, words, lines, lesson in cards:
        lines = [*lines, ("Read", f"the lesson {lessons.in_words(lesson)}")] if lesson else lines
        width = max((len(label) for label, _ in lines), default=0)
        text = [printable(title), *([_wrapped(words, "  ")] if words else [])]
        for label, line in lines:
            start, is_code = f"  {label:{width}}  ", label.startswith("line ")
            text.append(start + printable(line) if is_code else _wrapped(line, start))
        parts.append("\n".join(text))
    return for_stdout("\n\n".join(parts))


def as_html(headline: str, cards: list[Card], ok: bool, link: Link | None = None) -> str:
    """For a notebook or a page. `link` turns a lesson into its address, in place of the usual."""
    parts = [f'<p style="margin:0"><strong>{_safe(headline)}</strong></p>']
    for title, words, lines, lesson in cards:
        rows = [(label, _safe(line)) for label, line in lines]
        if lesson:
            name, address = lessons.title(lesson), (link or lessons.address)(lesson)
            anchor = f'<a href="{escape(address)}">{name}</a>'
            rows.append(("Read", anchor if address else f'the lesson "{name}"'))
        # On a narrow screen, a line goes below its label.
        width = max((len(label) for label, _ in rows), default=0)
        cells = "".join(
            '<div style="display:flex;flex-wrap:wrap;gap:0 1em;margin:.1em 0">'
            f'<span style="opacity:.75;min-width:{width + 1}ch">{_safe(label)}</span> '
            f'<span style="flex:14em;white-space:pre-wrap;overflow-wrap:anywhere">{line}</span>'
            "</div> "
            for label, line in rows
        )
        parts.append(
            f'<p style="margin:.9em 0 .2em"><strong>{_safe(title)}</strong>'
            f"{'<br>' + _safe(words) if words else ''}</p>{cells}"
        )
    style = f"border-left:4px solid {GOOD if ok else BAD};padding:.4em 1em;max-width:52em"
    return f'<div class="puremlp-report" style="{style}">{"".join(parts)}</div>'


def _wrapped(text: str, start: str) -> str:
    return fill(
        printable(text),
        WIDTH,
        initial_indent=start,
        subsequent_indent=" " * len(start),
        break_long_words=False,
        break_on_hyphens=False,
    )


def _safe(text: str) -> str:
    return escape(printable(text))
