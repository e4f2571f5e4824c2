"""From the data's numbers to places on a canvas: scales, their ticks, and a pair of axes."""

import math
from collections.abc import Callable, Iterable
from typing import NamedTuple, Self

from .canvas import MARGIN, SMALL, Canvas, Point
from .lettering import number, width_of
from .style import INK

HUGE = 1e300  # the gap between two larger numbers could overflow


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
    ) -> Self:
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

    def steps(self, count: int) -> list[float]:
        """Evenly spaced numbers from one end to the other."""
        return [self.low + (self.high - self.low) * i / (count - 1) for i in range(count)]

    def ticks(self, most: int) -> list[tuple[float, str]]:
        """Round values on the axis, and how each is written."""
        if self.log and self.high - self.low >= 2:
            powers = _round_numbers(self.low, self.high, most, least_step=1)
            return [(10.0**p, number(10.0**p)) for p in powers if abs(p) <= 300]
        low, high = (10**self.low, 10**self.high) if self.log else (self.low, self.high)
        if self.log and high / low > 8:
            powers_near = range(math.floor(self.low), math.ceil(self.high))
            values = [
                v for p in powers_near for m in (1, 2, 5) if low <= (v := m * 10.0**p) <= high
            ]
        else:
            values = _round_numbers(low, high, most, least_step=1 if self.whole else 0)
        digits = 3 + max(0, math.ceil(math.log10(max(abs(low), abs(high)) / (high - low))))
        write: Callable[[float], str] = (
            (lambda v: number(100 * v, digits) + "%")
            if self.percent
            else lambda v: number(v, digits)
        )
        return [(v, write(v)) for v in values]


class Axes:
    """A plotting area with its grid, ticks and labels, in the next `height` pixels of a canvas."""

    def __init__(self, canvas: Canvas, x: Scale, y: Scale, height: float, grid: bool = True):
        self.canvas, self.x, self.y = canvas, x, y
        y_ticks = y.ticks(min(8, max(5, int(height / 28))))
        widest = max([40.0] + [width_of(text, SMALL) for _, text in y_ticks])
        self.left, self.right = MARGIN + 26 + widest, canvas.width - MARGIN - 10.0
        self.top, self.bottom = canvas.y + 10, canvas.y + 10 + height
        x_ticks = x.ticks(8)
        if sum(width_of(text, SMALL) + 16 for _, text in x_ticks) > self.right - self.left:
            x_ticks = x.ticks(4)

        lines = ""
        for value, text in y_ticks:
            level = self.up(value)
            lines += f"M{self.left:.1f} {level:.1f}" + (f"H{self.right}" if grid else "h-4")
            canvas.text(self.left - 8, level, text, "end", opacity=0.72)
        for value, text in x_ticks:
            place = self.across(value)
            lines += f"M{place:.1f} {self.bottom:.1f}" + (f"V{self.top:.1f}" if grid else "v4")
            centre = min(place, canvas.width - 2 - width_of(text, SMALL) / 2)
            canvas.text(centre, self.bottom + 14, text, "middle", opacity=0.72)
        canvas.add("path", d=lines, stroke=INK, opacity=0.1 if grid else 0.4)
        frame = f"M{self.left:.1f} {self.top:.1f}V{self.bottom:.1f}H{self.right}"
        closing = "" if grid else f"V{self.top:.1f}z"
        canvas.add("path", d=frame + closing, fill="none", stroke=INK, opacity=0.4)

        canvas.text(MARGIN + 7, self.top + height / 2, y.label, "middle", room=height, turn=-90)
        canvas.y = self.bottom + 22
        if x.label:
            middle, room = (self.left + self.right) / 2, self.right - self.left
            canvas.text(middle, canvas.y + 12, x.label, "middle", room=room)
            canvas.y += 18

    def across(self, x: float) -> float:
        return self.left + self.x.share(x) * (self.right - self.left)

    def up(self, y: float) -> float:
        return self.bottom - self.y.share(y) * (self.bottom - self.top)

    def place(self, x: float, y: float) -> Point:
        return self.across(x), self.up(y)


def drawable(value: float, log: bool = False) -> bool:
    """Whether the value has a place on an axis. NaN and infinity have none."""
    return (1 / HUGE if log else -HUGE) < value < HUGE


def _round_numbers(low: float, high: float, most: int, least_step: float) -> list[float]:
    """The multiples of 1, 2 or 5 times a power of ten that lie between low and high."""
    rough = max((high - low) / most, least_step)
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(m * power for m in (1, 2, 5, 10) if m * power >= rough * (1 - 1e-9))
    first, last = math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9)
    return [i * step for i in range(first, last + 1)]
