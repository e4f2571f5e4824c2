"""Text for pictures: how wide it is, how to make it fit, and how numbers are written."""

import unicodedata

from ..text import printable


def width_of(text: str, size: float) -> float:
    """A generous guess at the width in pixels: the reader's font is not known."""
    return size * sum(map(_ems, text))


def fitted(value: object, room: float, size: float) -> str:
    """The value as safe text, less its middle if it is too wide. Labels often differ at the end."""
    text = printable(value)
    keep = min(len(text), int(room / size * 4))
    while keep > 2:
        head, tail = text[: keep - keep // 3], text[len(text) - keep // 3 :]
        short = text if keep == len(text) else f"{head}…{tail}"
        if width_of(short, size) <= room:
            return short
        keep -= 1
    return text if len(text) <= 2 else text[0] + "…"


def wrapped(text: str, room: float, size: float) -> list[str]:
    lines: list[str] = []
    for word in text.split():
        if lines and width_of(f"{lines[-1]} {word}", size) <= room:
            lines[-1] += " " + word
        else:
            lines.append(word)
    return lines


def number(value: float, digits: int = 3) -> str:
    """A number in few characters, with a true minus sign.

    >>> number(-0.25), number(12345.6), number(3e-7)
    ('−0.25', '12,346', '3e−7')
    """
    text = f"{value + 0.0:,.{digits}g}"
    if "e" in text and 1 <= abs(value) < 1e7:
        text = f"{value:,.0f}"
    return text.replace("e+", "e").replace("e0", "e").replace("e-0", "e-").replace("-", "−")


def _ems(character: str) -> float:
    if character in " iljtfrI.,:;'|!()[]":
        return 0.34
    if character in "mwMW@%…—" or unicodedata.east_asian_width(character) in "WF":
        return 1.0
    return 0.7 if character.isupper() else 0.585
