"""The `sliders` option of a figure: "w=1:-3:3:0.1, b=…", each a name=start:lowest:highest:step."""

import re
from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

NUMBER = r"(-?\d+(?:\.\d+)?)"
SLIDER = re.compile(rf"([^\W\d]\w*)={NUMBER}:{NUMBER}:{NUMBER}:{NUMBER}")


class Slider(NamedTuple):
    """The numbers stay as they were written. The step's decimals decide between int and float."""

    name: str
    start: str
    lowest: str
    highest: str
    step: str

    @property
    def literal(self) -> str:
        return f"{float(self.start):.{len(self.step.partition('.')[2])}f}"

    def can_start(self) -> bool:
        """A browser would move a slider that starts off its scale, away from the picture."""
        start, lowest, highest, step = map(Fraction, self[1:])
        return step > 0 and lowest <= start <= highest and start % step == lowest % step == 0

    def as_html(self) -> str:
        return (
            f'<label><code>{self.name}</code><input type="range" name="{self.name}" '
            f'value="{self.start}" min="{self.lowest}" max="{self.highest}" step="{self.step}" '
            f'autocomplete="off" disabled><span aria-hidden="true">{self.literal}</span></label>'
        )


def parse(option: str, complain: Callable[[str], None]) -> list[Slider]:
    sliders = []
    for text in option.replace(",", " ").split():
        if (match := SLIDER.fullmatch(text)) and (slider := Slider(*match.groups())).can_start():
            sliders.append(slider)
        else:
            complain(
                "A slider is name=start:lowest:highest:step, where start lies between the ends, "
                f"and start and lowest are whole numbers of steps. This is not: {text}"
            )
    return sliders
