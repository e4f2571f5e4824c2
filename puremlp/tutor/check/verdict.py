"""What a check found, for a program to read and for a person."""

from dataclasses import dataclass, field
from typing import NamedTuple

from ..cards import Card, Link, as_html, as_text


class Correction(NamedTuple):
    """A known mistake: what went wrong, in which gradients, the right equation and its lesson."""

    name: str
    what: str
    gradients: list[str]
    equation: str = ""
    lesson: str = ""

    def card(self) -> Card:
        lines = [("Seen in", ", ".join(self.gradients)), ("Should be", self.equation)]
        return Card(self.name, self.what, [line for line in lines if line[1]], self.lesson)


@dataclass(frozen=True, repr=False)
class Verdict:
    """The outcome of a check. Print it, or leave it as the last line of a notebook's cell.

    Attributes:
        ok: Whether the code passed.
        right: For each gradient, by name, whether it was right.
        summary: The outcome in a sentence.
        findings: The known mistakes that reproduce the numbers.
        unknown: Whether some numbers differ in a way that no known mistake reproduces.
    """

    ok: bool
    right: dict[str, bool]
    summary: str
    cards: list[Card]
    findings: list[Correction] = field(default_factory=list)
    unknown: bool = False

    @property
    def mistakes(self) -> list[str]:
        """The names of the known mistakes, such as "missing-mean"."""
        return list(dict.fromkeys(finding.name for finding in self.findings))

    def html(self, link: Link | None = None) -> str:
        """The verdict as HTML. `link` turns a lesson's "page.md#anchor" into its address."""
        return as_html(self.summary, self.cards, self.ok, link)

    def _repr_html_(self) -> str:
        return self.html()

    def __bool__(self) -> bool:
        return self.ok

    def __repr__(self) -> str:
        return as_text(self.summary, self.cards)


def not_right(findings: list[Correction], unknown: bool, faults: dict[str, str]) -> str:
    """The summary for wrong gradients: the mistakes' names, or else the first gradient's fault."""
    names = [*dict.fromkeys(f.name for f in findings), *["an unknown mistake"] * unknown]
    first = (f"{name} is {fault}" for name, fault in faults.items() if fault)
    return f"Not right yet: {', '.join(names) or next(first, 'it fails on some networks')}."


def worst_entry(place: str, theirs: float, measured: float) -> str:
    """What is said of a wrong gradient, with digits enough to tell the two numbers apart."""
    digits = 6 if abs(theirs - measured) > 1e-4 * abs(measured) else 10
    entry = f"the worst entry, {place}," if place else "it"
    return f"wrong: {entry} is {theirs + 0.0:.{digits}g} and should be {measured + 0.0:.{digits}g}"
