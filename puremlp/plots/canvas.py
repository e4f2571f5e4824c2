"""A sheet that fills from the top down, and the finished Picture."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from os import PathLike
from xml.etree.ElementTree import Element, SubElement, tostring

from ..data.files import write_atomically
from ..text import printable
from .lettering import fitted, width_of, wrapped
from .style import AS_A_FILE, INK, Attribute, Key

WIDTH = 560
MARGIN = 14
SMALL = 12  # the size of all text but the title
MOST_KEYS = 42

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

    def __init__(self, title: str, note: str = "", width: int = WIDTH) -> None:
        self.title, self.width = printable(title), width
        self.room = width - 2 * MARGIN
        self.root = Element("svg")
        SubElement(self.root, "style").text = AS_A_FILE
        self.y: float = MARGIN
        if title:
            self.text(MARGIN, self.y + 8, title, size=15, room=0.94 * self.room, font_weight=600)
            self.y += 22
        for line in wrapped(note, self.room, SMALL):
            self.text(MARGIN, self.y + 8, line, opacity=0.72)
            self.y += 17
        self.description = printable(f"{title}. {note}".strip(". "))

    def add(
        self, tag: str, tip: str = "", inside: Element | None = None, /, **attributes: Attribute
    ) -> Element:
        """Draw an element. `stroke_width=2` becomes stroke-width="2"; `tip` shows on hover."""
        element = SubElement(self.root if inside is None else inside, tag, _spelled(attributes))
        if tip:
            SubElement(element, "title").text = printable(tip)
        return element

    def text(
        self,
        x: float,
        y: float,
        value: object,
        anchor: str = "start",
        size: float = SMALL,
        room: float | None = None,
        turn: float = 0,
        **attributes: Attribute,
    ) -> None:
        """One line of text, centred on the height y, and turned by `turn` degrees about (x, y)."""
        whole = printable(value)
        shown = fitted(whole, room or self.room, size)
        if turn:
            attributes["transform"] = f"rotate({turn:.0f} {x:.1f} {y:.1f})"
        if anchor != "start":
            attributes["text_anchor"] = anchor
        if size != SMALL:
            attributes["font_size"] = size
        tip = "" if shown == whole else whole[:200]
        self.add("text", tip, x=x, y=y + 0.35 * size, **attributes).text = shown

    def marks(self, points: Iterable[Point], key: Key) -> None:
        """The key's outline at each of the points."""
        if d := "".join(f"M{x:.1f} {y:.1f}{key.outline}" for x, y in points):
            self.add("path", d=d, **key.paint)

    def legend(self, keys: Sequence[Key], last: Sequence[Key] = ()) -> None:
        """The keys side by side, on as many lines as they need. The `last` are never left out."""
        if len(keys) > MOST_KEYS:
            keys = [*keys[: MOST_KEYS - 1], Key(f"and {len(keys) - MOST_KEYS + 1} more", "", {})]
        roomy = self.room / 2 - 40
        rooms = [roomy if len(keys) <= 8 else self.room / 4 - 34] * len(keys) + [roomy] * len(last)
        x: float = MARGIN
        self.y += 13
        for key, room in zip([*keys, *last], rooms):
            needed = 22 + width_of(fitted(key.label, room, SMALL), SMALL)
            if x + needed > MARGIN + self.room:
                x, self.y = MARGIN, self.y + 19
            self.marks([(x + 8, self.y)], key)
            self.text(x + 22, self.y, key.label, room=room)
            x += needed + 12
        self.y += 11

    def finish(self) -> Picture:
        height = round(self.y + MARGIN)
        attributes: dict[str, Attribute] = {
            "xmlns": "http://www.w3.org/2000/svg",
            "viewBox": f"0 0 {self.width} {height}",
            "width": self.width,
            "height": height,
            "style": "max-width:100%;height:auto",
            "role": "img",
            "aria-label": self.description or "A chart",
            "font-family": "system-ui,-apple-system,Segoe UI,Noto Sans,Helvetica,Arial,sans-serif",
            "font-size": SMALL,
            "fill": INK,
            "stroke-linejoin": "round",
        }
        self.root.attrib = _spelled(attributes)
        return Picture(self.title, tostring(self.root, encoding="unicode"))


def polyline(points: Iterable[Point]) -> str:
    """The path through the points."""
    return "M" + " ".join(f"{x:.1f} {y:.1f}" for x, y in points)


def _spelled(attributes: dict[str, Attribute]) -> dict[str, str]:
    return {
        name.replace("_", "-"): value if isinstance(value, str) else f"{round(value, 2):g}"
        for name, value in attributes.items()
    }
