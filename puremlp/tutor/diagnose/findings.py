"""What `diagnose` can find, in plain words, and how it is shown."""

from collections.abc import Callable
from dataclasses import dataclass, field

from ...remedies import as_command_option, as_keyword, option, worded
from ..cards import Card, Link, as_html, as_text
from .retraining import Advice, Change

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
        "The penalty is too strong",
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
    "weights-too-large": (
        "The weights are too large",
        "Each layer magnifies its input, so the outputs begin far too large or far too sure, and "
        "training is spent on undoing that.",
    ),
    "vanishing-gradients": (
        "The gradients vanish",
        "On its way back, the gradient is multiplied by a small slope in each layer. Too little "
        "reaches the first layers for them to learn.",
    ),
    "dropout-too-high": (
        "Dropout leaves out too much",
        "So few units take part in each step that they cannot learn the pattern.",
    ),
    "too-few-epochs": (
        "Training stopped too soon",
        "The network had not finished learning when its epochs ran out.",
    ),
    "stalled": (
        "Training has stalled",
        "The loss has stopped falling, although there is more to be learned.",
    ),
    "no-pattern": (
        "No pattern was found in the labels",
        "The inputs say little or nothing about them, so the network can only learn its rows by "
        "heart. See that X and y were not shuffled or sorted apart, and look for better columns.",
    ),
    "held-out-mismatch": (
        "The held-out rows do not match the training rows",
        "Rows that look alike have different labels in the two sets. This is not overfitting.",
    ),
    "unseen-classes": (
        "Some held-out classes were never trained on",
        "The network has no output for them, so it cannot get those rows right.",
    ),
    "wild-cell": (
        "A cell is far outside its column",
        "It is most likely a slip of the keyboard, another unit, or a code for a missing value.",
    ),
}

# No setting mends a flaw in the rows, so for these there is nothing to try.
CHORES = {
    "held-out-mismatch": "See that each held-out label still stands beside its own row, and that "
    "both sets come from the same source.",
    "unseen-classes": "Check the labels' spelling, and shuffle the rows before you split them.",
    "wild-cell": "Correct the cell, or leave it empty. If it is right, try the logarithm.",
}


@dataclass(frozen=True, repr=False)
class Finding:
    """One thing that is wrong. `model.set_params(**finding.change)` follows its `advice`.

    Changes are tried when `advice`, `change` or `gain` is first read, which takes a few seconds.
    """

    name: str
    evidence: str
    _advise: Callable[[], Advice] = field(compare=False)

    @property
    def title(self) -> str:
        return KNOWN[self.name][0]

    @property
    def meaning(self) -> str:
        return KNOWN[self.name][1]

    @property
    def lesson(self) -> str:
        return f"{PAGE}#{self.name}"

    @property
    def advice(self) -> str:
        """What to do, or that nothing helped."""
        return self._advise().words

    @property
    def change(self) -> Change:
        """The settings that helped. It is empty if none did."""
        return dict(self._advise().change)

    @property
    def gain(self) -> str:
        """What the change achieved when it was tried."""
        return self._advise().gain

    def __repr__(self) -> str:
        return f"<Finding {self.name}: {self.evidence}>"


@dataclass(frozen=True, repr=False)
class Diagnosis:
    """The outcome of `model.diagnose()`. Print it, or leave it as the last line of a cell.

    Attributes:
        findings: What is wrong: the likeliest cause, its symptoms, and then flaws in the rows.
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
        with worded(as_command_option if command_line else as_keyword):
            return as_text(*self._cards())

    def html(self, link: Link | None = None) -> str:
        """As HTML. `link` turns a lesson's "page.md#anchor" into its address."""
        return as_html(*self._cards(), self.ok, link)

    def _repr_html_(self) -> str:
        return self.html()

    def __repr__(self) -> str:
        return self.text()

    def _cards(self) -> tuple[str, list[Card]]:
        if self.ok:
            return " ".join(["No finding.", *self.notes]), []
        cards: list[Card] = []
        for finding in self.findings:
            lines = [("Evidence", finding.evidence)]
            if not cards or finding.name in CHORES:  # a symptom shares its cause's advice
                lines += _advice_lines(finding._advise())
            cards.append(Card(finding.title, finding.meaning, lines, finding.lesson))
        several = f"{len(cards)} findings. Act on the first one first."
        return several if len(cards) > 1 else "1 finding.", cards


def _advice_lines(advice: Advice) -> list[tuple[str, str]]:
    lines = {
        "Advice": advice.words,
        "Change": _spelled(advice.change),
        "Gain": advice.gain,
        "Also tried" if advice.change else "Tried": "; ".join(map(_spelled, advice.others)),
    }
    return [(label, line) for label, line in lines.items() if line]


def _spelled(change: Change) -> str:
    """As it would be typed."""
    if not option("scale").startswith("--"):
        return ", ".join(option(*item) for item in change.items())
    words = [option(*item) for item in change.items() if item[0] != "scale"]
    return " ".join(words + [f"without {option('scale', False)}"] * ("scale" in change))
