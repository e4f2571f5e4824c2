"""What `diagnose` can find, in plain words, and how it is shown."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from ..cards import Card, Link, as_html, as_text

PAGE = "when-training-goes-wrong.md"

# Each name's title and meaning.
KNOWN = {
    "learning-rate-too-high": (
        "The learning rate is too high",
        "Each step jumps across the valley of the loss and lands on the far side.",
    ),
    "learning-rate-too-low": (
        "The learning rate is too low",
        "The steps are so short that the loss barely moves.",
    ),
    "unscaled-inputs": (
        "The data is not scaled",
        "The initial weights and the learning rate suit numbers of about 1. Far larger ones swamp "
        "the units, and far smaller ones go unheard.",
    ),
    "identical-units": (
        "Hidden units are identical",
        "Together they do the work of one. If their outgoing weights match too, they get the same "
        "gradients and never come apart.",
    ),
    "penalty-too-strong": (
        "The L2 penalty is too strong",
        "It pulls the weights toward 0 harder than the data can pull them away.",
    ),
    "network-too-small": (
        "The network is too small",
        "The data holds a pattern that these layers cannot take the shape of.",
    ),
    "saturated-units": (
        "Hidden units are saturated",
        "They sit on the flat ends of their activation, where the slope is nearly 0, so almost no "
        "gradient gets back through them.",
    ),
    "dead-relus": (
        "ReLUs have died",
        "A ReLU whose z is never above 0 puts out nothing and gets no gradient, so it cannot "
        "recover.",
    ),
    "one-class": (
        "One class is predicted for everything",
        "The prediction does not depend on the inputs, so the accuracy is only that class's share "
        "of the rows.",
    ),
    "overfitting": (
        "The network is overfitting",
        "It is learning the accidents of its training rows, which do not hold for other rows.",
    ),
}


class Finding(NamedTuple):
    """One thing that is wrong. `model.set_params(**finding.change)` follows its `advice`."""

    name: str
    title: str
    meaning: str
    evidence: str
    advice: str
    change: dict[str, Any]
    lesson: str


def finding(name: str, evidence: str, advice: str, **change: Any) -> Finding:
    return Finding(name, *KNOWN[name], evidence, advice, change, f"{PAGE}#{name}")


@dataclass(frozen=True, repr=False)
class Diagnosis:
    """The outcome of `model.diagnose()`. Print it, or leave it as the last line of a cell.

    Attributes:
        findings: What is wrong: the likeliest cause first, and then its symptoms.
        notes: Where there is no finding, what could not be judged.
    """

    findings: list[Finding]
    notes: list[str]

    @property
    def ok(self) -> bool:
        """Whether nothing was found."""
        return not self.findings

    @property
    def names(self) -> list[str]:
        """The findings' names, such as "dead-relus"."""
        return [finding.name for finding in self.findings]

    def text(self, command_line: bool = False) -> str:
        """As plain text, with the change spelled for Python or for `puremlp train`."""
        return as_text(*self._cards(command_line))

    def html(self, link: Link | None = None) -> str:
        """As HTML. `link` turns a lesson's "page.md#anchor" into its address."""
        return as_html(*self._cards(command_line=False), self.ok, link)

    def _repr_html_(self) -> str:
        return self.html()

    def __repr__(self) -> str:
        return self.text()

    def _cards(self, command_line: bool) -> tuple[str, list[Card]]:
        if self.ok:
            return " ".join(["No finding.", *self.notes]), []
        cause, *rest = self.findings
        spell = _option if command_line else "{}={!r}".format
        lines = [("Evidence", cause.evidence), ("Try", cause.advice)]
        lines += [("Change", spell(*item)) for item in cause.change.items()]
        cards = [Card(cause.title, cause.meaning, lines, cause.lesson)]
        cards += [Card(f.title, f.meaning, [("Evidence", f.evidence)], f.lesson) for f in rest]
        several = f"{len(cards)} findings. The first is the one to act on."
        return several if rest else "1 finding.", cards


def _option(name: str, value: Any) -> str:
    if name == "scale":
        return "leave out --no-scale"
    shown = ",".join(map(str, value)) if isinstance(value, list) else value
    return f"--{name.replace('_', '-')} {shown}"
