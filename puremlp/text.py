"""Pieces of messages: users' text made safe to show, counts, and short lists."""

import re
import sys
import unicodedata
from collections.abc import Sequence

# Control codes, line separators, lone surrogates, and the marks that reverse a line's direction.
_UNSAFE_CATEGORIES = {"Cc", "Cs", "Zl", "Zp"}
_UNSAFE = set("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069\ufffe\uffff")

_SPELLINGS = {
    **dict(zip("∂−′·×⊙⋮─│┌┐└┘┤┬╱░▒▓█▉▊▋▌▶●■▲▀", "d-'*x*:-|++++++/:+%#####>o#^\"")),
    "α": "alpha",
    "δ": "delta",
    "λ": "lambda",
    "σ": "sigma",
    "Σ": "sum",
    "ᵀ": "^T",
    "²": "^2",
    "½": "1/2",
    "…": "...",
    "▍": "",
    "▎": "",
    "▏": "",
}


def printable(value: object) -> str:
    r"""The value as one line of text that cannot command a terminal or break an XML file.

    >>> print(printable("red\x1b[31m\n"))
    red\x1b[31m\n
    """
    text = str(value)
    if text.isprintable():
        return text
    return "".join(
        ascii(c)[1:-1] if c in _UNSAFE or unicodedata.category(c) in _UNSAFE_CATEGORIES else c
        for c in text
    )


def for_stdout(text: str) -> str:
    """The text, with any symbol that `print` would fail on spelled out, as cp1252 does on δ."""
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    lacking = (c for c in set(text) if not c.encode(encoding, "ignore"))
    return text.translate({ord(c): _SPELLINGS.get(c, ascii(c)[1:-1]) for c in lacking})


def inert(cell: object) -> object:
    """A CSV cell on one line, and with a ' in front if a spreadsheet would run it as a formula.

    >>> inert("=1+1"), inert("-5"), inert("-")
    ("'=1+1", '-5', '-')
    """
    if not isinstance(cell, str):
        return cell
    text = printable(cell)
    is_harmless = re.fullmatch(r"[-+ ]*|\s*[-+][\d.,]+([eE][-+]?\d+)?%?\s*", text)
    return "'" + text if text.lstrip().startswith(tuple("=+-@")) and not is_harmless else text


def some(items: Sequence[str], most: int = 6) -> str:
    """The first few items, and how many more there are."""
    if len(items) <= most:
        return ", ".join(items)
    return f"{', '.join(items[: most - 1])} and {len(items) - most + 1:,} more"


def counted(count: int, noun: str) -> str:
    """Such as "1 row", "1,200 rows" or "3 classes"."""
    ending = "" if count == 1 else "es" if noun.endswith("s") else "s"
    return f"{count:,} {noun}{ending}"
