"""What `check` found, for a program to read and for a person."""

from dataclasses import dataclass
from typing import NamedTuple

from ..cards import Card, Link, as_html, as_text


class Finding(NamedTuple):
    """A known mistake: what went wrong, in which gradients, the right equation and its lesson."""

    name: str
    what: str
    gradients: list[str]
    equation: str
    lesson: str


@dataclass(frozen=True, repr=False)
class Report:
    """The outcome of `check`. Print it, or leave it as the last line of a notebook's cell.

    Attributes:
        ok: Whether all four gradients were right on every trial.
        right: For each gradient, by name, whether it was right.
        findings: The known mistakes that reproduce the function's numbers.
        unknown: Whether some numbers are wrong in a way that no known mistake reproduces.
    """

    ok: bool
    right: dict[str, bool]
    findings: list[Finding]
    unknown: bool
    _headline: str
    _cards: list[Card]

    @property
    def mistakes(self) -> list[str]:
        """The names of the known mistakes, such as "missing-mean"."""
        return list(dict.fromkeys(finding.name for finding in self.findings))

    def html(self, link: Link | None = None) -> str:
        """The report as HTML. `link` turns a lesson's "page.md#anchor" into its address."""
        return as_html(self._headline, self._cards, self.ok, link)

    def _repr_html_(self) -> str:
        return self.html()

    def __bool__(self) -> bool:
        return self.ok

    def __repr__(self) -> str:
        return as_text(self._headline, self._cards)
