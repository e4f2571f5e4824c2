"""Drawing in SVG: a canvas that fills from the top down, its text, and a pair of axes."""

import math
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from os import PathLike
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement, tostring

from ..core.shapes import Matrix, Vector
from ..data.files import write_atomically
from ..text import printable
from .style import AS_A_FILE, FAINT, INK, Attribute, Key, dot_key

# A phone has about 340 pixels for a picture, so text of FONT in a picture of WIDTH shows at 11.3.
WIDTH, FONT = 420, 14
LEGIBLE = 11  # pixels; a wider picture scrolls before its text shrinks below this
ZOOM = 1.1  # where there is room
MARGIN, LINE = 8, 19
ROOM = WIDTH - 2 * MARGIN  # for a line of words, which must be readable without scrolling
MOST_KEYS = 42  # as many as there are looks
HUGE = 1e300  # the gap between two larger numbers could overflow

Point = tuple[float, float]


@dataclass(frozen=True)
class Picture:
    """A drawing. It shows itself in a notebook, and its `svg` can go straight into a web page."""

    title: str
    svg: str = field(repr=False)

    def save(self, path: str | PathLike[str]) -> None:
        """Write the picture as an SVG file."""
        write_atomically(path, self.svg + "\n")

    def _repr_svg_(self) -> str:
        return self.svg


class Canvas:
    """Starts with a title and a note. `y` is where the part that is still empty begins."""

    def __init__(self, title: str, note: str = "", width: float = WIDTH) -> None:
        self.title, self.width = printable(title), max(WIDTH, math.ceil(width))
        self.description = printable(f"{title}. {note}".strip(". ")) or "A chart"
        self.room = self.width - 2 * MARGIN
        self.root = Element("svg")
        SubElement(self.root, "style").text = AS_A_FILE
        self.y: float = MARGIN
        for line in _wrapped(fitted(title, 2 * self.room), 0.78 * ROOM):  # bold is wider
            self.text(MARGIN, self.y + 9, line, font_size=FONT + 2, font_weight=600)
            self.y += LINE + 3
        for line in _wrapped(note, ROOM):
            self.text(MARGIN, self.y + 9, line, opacity=FAINT)
            self.y += LINE

    def add(
        self, tag: str, tip: str = "", inside: Element | None = None, /, **attributes: Attribute
    ) -> Element:
        """Draw an element. `stroke_width=2` becomes stroke-width="2"; `tip` shows on hover."""
        element = SubElement(self.root if inside is None else inside, tag, _spelled(**attributes))
        if tip:
            SubElement(element, "title").text = printable(tip)
        return element

    def text(
        self,
        x: float,
        y: float,
        value: object,
        anchor: str = "start",
        room: float | None = None,
        turn: float = 0,
        **attributes: Attribute,
    ) -> None:
        """One line of text, centred on the height y, and turned by `turn` degrees about (x, y)."""
        whole, shown = printable(value), fitted(value, room or self.room)
        if turn:
            attributes["transform"] = f"rotate({turn:.0f} {x:.1f} {y:.1f})"
        tip = "" if shown == whole else whole[:200]
        self.add("text", tip, x=x, y=y + 0.35 * FONT, text_anchor=anchor, **attributes).text = shown

    def marks(self, points: Iterable[Point], key: Key) -> None:
        """The key's outline at each of the points."""
        if d := "".join(f"M{x:.1f} {y:.1f}{key.outline}" for x, y in points):
            self.add("path", d=d, **key.paint)

    def legend(self, keys: Sequence[Key], last: Sequence[Key] = ()) -> None:
        """The keys side by side, on as many lines as they need. The `last` are never left out."""
        if len(keys) > MOST_KEYS:
            keys = [*keys[: MOST_KEYS - 1], Key(f"and {len(keys) - MOST_KEYS + 1} more", "", {})]
        room = self.room / (1 if len(keys) <= 8 else 2) - 34
        x: float = MARGIN
        self.y += 13
        for key in [*keys, *last]:
            needed = 22 + width_of(fitted(key.label, room))
            if x + needed > MARGIN + self.room:
                x, self.y = MARGIN, self.y + LINE + 2
            self.marks([(x + 8, self.y)], key)
            self.text(x + 22, self.y, key.label, room=room)
            x += needed + 12
        self.y += 11

    def finish(self) -> Picture:
        height = round(self.y + MARGIN)
        least = f";min-width:{self.width * LEGIBLE / FONT:.0f}px" if self.width > WIDTH else ""
        self.root.attrib = _spelled(
            xmlns="http://www.w3.org/2000/svg",
            viewBox=f"0 0 {self.width} {height}",
            width=ZOOM * self.width,
            height=ZOOM * height,
            style="max-width:100%;height:auto" + least,
            role="img",
            aria_label=self.description,
            font_family="system-ui,-apple-system,Segoe UI,Noto Sans,Helvetica,Arial,sans-serif",
            font_size=FONT,
            fill=INK,
            stroke_linejoin="round",
        )
        return Picture(self.title, tostring(self.root, encoding="unicode"))


class Scale(NamedTuple):
    """The stretch of numbers that an axis covers. On a `log` axis these are powers of ten."""

    low: float
    high: float
    label: str = ""
    log: bool = False
    whole: bool = False  # ticks only at whole numbers
    percent: bool = False

    @classmethod
    def around(
        cls, values: Iterable[float], label: str = "", pad: float = 0.05, log: bool = False
    ) -> "Scale":
        """A scale that holds every value that can be drawn, with a share `pad` to spare."""
        places = [math.log10(v) if log else v for v in values if drawable(v, log)] or [0.0, 1.0]
        low, high = min(places), max(places)
        spare = pad * (high - low)
        if high - low <= max(1e-12 * abs(high), 1 / HUGE):
            spare = 1.0 if log or abs(high) < 1e-9 else abs(high) / 2
        return cls(low - spare, high + spare, label, log)

    def share(self, value: float) -> float:
        """How far along the axis the value lies, from 0 to 1."""
        place = math.log10(value) if self.log else value
        return min(max((place - self.low) / (self.high - self.low), 0.0), 1.0)

    def steps(self, count: int) -> Vector:
        """Evenly spaced numbers from one end to the other."""
        return [self.low + (self.high - self.low) * i / (count - 1) for i in range(count)]

    def ticks(self, most: int) -> list[tuple[float, str]]:
        """Round values on the axis, and how each is written."""
        if self.log and self.high - self.low >= 2:
            powers = _round_numbers(self.low, self.high, most, least_step=1)
            return [(10.0**p, number(10.0**p)) for p in powers if abs(p) <= 300]
        low, high = (10**self.low, 10**self.high) if self.log else (self.low, self.high)
        if self.log and high / low > 8:
            near = range(math.floor(self.low), math.ceil(self.high))
            values = [v for p in near for m in (1, 2, 5) if low <= (v := m * 10.0**p) <= high]
        else:
            values = _round_numbers(low, high, most, least_step=1 if self.whole else 0)
        digits = 3 + max(0, math.ceil(math.log10(max(abs(low), abs(high)) / (high - low))))
        factor, unit = (100, "%") if self.percent else (1, "")
        return [(v, number(factor * v, digits) + unit) for v in values]


class Axes:
    """A plotting area with its grid, ticks and labels, in the next `height` units of a canvas."""

    def __init__(self, canvas: Canvas, x: Scale, y: Scale, height: float, grid: bool = True):
        self.canvas, self.x, self.y = canvas, x, y
        y_ticks = y.ticks(min(8, max(5, int(height / 30))))
        widest = max(width_of(text) for _, text in [(0, "100%"), *y_ticks])  # stacked axes line up
        self.left, self.right = MARGIN + 24 + widest, canvas.width - MARGIN - 4.0
        self.top, self.bottom = canvas.y + 10, canvas.y + 10 + height
        room = self.right - self.left
        for most in (8, 4, 2):
            x_ticks = x.ticks(most)
            if all((width_of(text) + 10) * len(x_ticks) <= room for _, text in x_ticks):
                break

        lines = ""
        for value, text in y_ticks:
            level = self.up(value)
            lines += f"M{self.left:.1f} {level:.1f}" + (f"H{self.right}" if grid else "h-4")
            canvas.text(self.left - 7, level, text, "end", opacity=FAINT)
        for value, text in x_ticks:
            place = self.across(value)
            lines += f"M{place:.1f} {self.bottom:.1f}" + (f"V{self.top:.1f}" if grid else "v4")
            centre = min(place, canvas.width - 2 - width_of(text) / 2)
            canvas.text(centre, self.bottom + 15, text, "middle", opacity=FAINT)
        canvas.add("path", d=lines, stroke=INK, opacity=0.1 if grid else 0.4)
        frame = f"M{self.left:.1f} {self.top:.1f}V{self.bottom:.1f}H{self.right}"
        closing = "" if grid else f"V{self.top:.1f}z"
        canvas.add("path", d=frame + closing, fill="none", stroke=INK, opacity=0.4)

        canvas.text(MARGIN + 6, self.top + height / 2, y.label, "middle", height + 30, turn=-90)
        canvas.text(self.left + room / 2, self.bottom + 35, x.label, "middle", room)
        canvas.y = self.bottom + (43 if x.label else 23)

    def across(self, x: float) -> float:
        return self.left + self.x.share(x) * (self.right - self.left)

    def up(self, y: float) -> float:
        return self.bottom - self.y.share(y) * (self.bottom - self.top)

    def place(self, x: float, y: float) -> Point:
        return self.across(x), self.up(y)

    def marks(self, points: Iterable[Sequence[float]], key: Key) -> None:
        self.canvas.marks((self.place(*point) for point in points), key)

    def curve(self, xs: Iterable[float], ys: Sequence[float], key: Key) -> None:
        """Join the points. Where there are few, or one stands alone, each also gets a dot."""
        runs = groupby(zip(xs, ys), lambda p: all(map(drawable, p, (self.x.log, self.y.log))))
        lines = [_thinned([self.place(*point) for point in run]) for shown, run in runs if shown]
        self.canvas.add("path", d="".join(map(polyline, lines)), **key.paint)
        dots = [point for line in lines if len(line) == 1 or len(ys) <= 12 for point in line]
        self.canvas.marks(dots, dot_key(key))

    def grid(self, side: int) -> Matrix:
        """side × side spots that cover the area, row after row from the bottom."""
        return [[x, y] for y in self.y.steps(side) for x in self.x.steps(side)]

    def shade(self, heights: Vector, level: float, **paint: Attribute) -> None:
        """Paint where the height, given for each spot of a `grid`, is above `level`."""
        side = math.isqrt(len(heights))
        rows = [heights[start : start + side] for start in range(0, len(heights), side)]
        dx, dy = (self.right - self.left) / (side - 1), (self.top - self.bottom) / (side - 1)
        loops = [
            polyline((self.left + c * dx, self.bottom + r * dy) for c, r in loop) + "z"
            for loop in contours(rows, level)
        ]
        self.canvas.add("path", d="".join(loops), **paint)


def contours(heights: Matrix, level: float) -> list[list[Point]]:
    """Closed loops of (column, row) around the places above `level`, by marching squares."""
    # A rim of bottomless cells closes the loops that reach the side of the grid.
    rim = [-math.inf] * (len(heights[0]) + 2)
    grid = [rim, *([-math.inf, *row, -math.inf] for row in heights), rim]

    # An edge runs from a corner above the level to a neighbour that is not. Going round a cell,
    # the contour joins each edge that leads in to the next that leads out.
    following = {}
    for r in range(len(grid) - 1):
        for c in range(len(rim) - 1):
            corners = [(r, c), (r, c + 1), (r + 1, c + 1), (r + 1, c)] * 2
            above = [grid[i][j] > level for i, j in corners[:4]] * 2
            for start in range(4):
                if above[start + 1] and not above[start]:
                    end = above.index(False, start + 1)
                    following[corners[start + 1], corners[start]] = corners[end - 1], corners[end]

    loops = []
    while following:
        edge, loop = next(iter(following)), []
        while edge in following:
            (r, c), (r_out, c_out) = edge
            share = (grid[r][c] - level) / (grid[r][c] - grid[r_out][c_out])
            loop.append((c - 1 + share * (c_out - c), r - 1 + share * (r_out - r)))
            edge = following.pop(edge)
        loops.append(loop)
    return loops


def polyline(points: Iterable[Point]) -> str:
    """The path through the points."""
    return "M" + " ".join(f"{x:.1f} {y:.1f}" for x, y in points)


def drawable(value: float, log: bool = False) -> bool:
    """Whether the value has a place on an axis. NaN and infinity have none."""
    return (1 / HUGE if log else -HUGE) < value < HUGE


def number(value: float, digits: int = 3) -> str:
    """A number in few characters, with a true minus sign.

    >>> number(-0.25), number(12345.6), number(3e-7)
    ('−0.25', '12,346', '3e−7')
    """
    text = f"{value + 0.0:,.{digits}g}"
    if "e" in text and 1 <= abs(value) < 1e7:
        text = f"{value:,.0f}"
    return text.replace("e+", "e").replace("e0", "e").replace("e-0", "e-").replace("-", "−")


def width_of(text: str) -> float:
    """A generous guess at the text's width: the reader's font is not known."""
    return FONT * sum(map(_ems, text))


def fitted(value: object, room: float) -> str:
    """The value as safe text, less its middle if it is too wide. Labels often differ at the end."""
    text = printable(value)
    for keep in range(min(len(text), int(room / FONT * 4)), 2, -1):
        short = text if keep == len(text) else f"{text[: keep - keep // 3]}…{text[-(keep // 3) :]}"
        if width_of(short) <= room:
            return short
    return text if len(text) <= 2 else text[0] + "…"


def _ems(character: str) -> float:
    if character in " iljtfrI.,:;'|!()[]":
        return 0.35
    if character in "mwMW@%…—" or unicodedata.east_asian_width(character) in "WF":
        return 1.0
    return 0.7 if character.isupper() else 0.62


def _wrapped(text: str, room: float) -> list[str]:
    lines: list[str] = []
    for word in text.split():
        if lines and width_of(f"{lines[-1]} {word}") <= room:
            lines[-1] += " " + word
        else:
            lines.append(word)
    return lines


def _round_numbers(low: float, high: float, most: int, least_step: float) -> Vector:
    """The multiples of 1, 2 or 5 times a power of ten that lie between low and high."""
    rough = max((high - low) / most, least_step)
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(m * power for m in (1, 2, 5, 10) if m * power >= rough * (1 - 1e-9))
    first, last = math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9)
    return [i * step for i in range(first, last + 1)]


def _thinned(points: list[Point]) -> list[Point]:
    """Of the points in one column of pixels, only the highest and lowest, so that spikes stay."""
    kept: list[Point] = []
    for _, group in groupby(points, lambda point: int(point[0])):
        column = list(group)
        heights = [y for _, y in column]
        extremes = {heights.index(min(heights)), heights.index(max(heights))}
        kept += [column[i] for i in sorted(extremes)]
    return kept


def _spelled(**attributes: Attribute) -> dict[str, str]:
    return {
        name.replace("_", "-"): value if isinstance(value, str) else f"{round(value, 2):g}"
        for name, value in attributes.items()
    }
