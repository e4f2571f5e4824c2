"""The two ends of a demo: the check of its options, and the result that it returns."""

from collections.abc import Sequence
from dataclasses import dataclass

from .. import plots
from ..core.errors import PuremlpError
from ..core.network import Network, name_of
from ..plots.images import prediction_grids
from ..training.loop import Epoch

HIGHEST_LEARNING_RATE = 1e6


def check_options(alpha: float, seed: int, **counts: int | None) -> None:
    if not isinstance(alpha, int | float) or not 0 < alpha <= HIGHEST_LEARNING_RATE:
        raise PuremlpError(
            f"The learning rate must be above 0 and at most {HIGHEST_LEARNING_RATE:,.0f}, "
            f"not {alpha!r}."
        )
    if not isinstance(seed, int) or seed < 0:
        raise PuremlpError(f"The seed must be a whole number from 0, not {seed!r}.")
    for name, count in counts.items():
        if count is not None and (not isinstance(count, int) or count < 1):
            raise PuremlpError(
                f"The number of {name} must be a whole number from 1, not {count!r}."
            )


@dataclass(repr=False)
class Run:
    """A trained network, and the `records` that it was scored on. A notebook shows its pictures."""

    title: str
    network: Network
    history: list[Epoch]
    records: Sequence[Sequence[float]]
    actual: list[int]
    predicted: list[int]
    step: str = "epoch"
    scored_on: str = "Held-out"
    test_accuracy: float | None = None

    @property
    def accuracy(self) -> float:
        return sum(a == p for a, p in zip(self.actual, self.predicted)) / len(self.actual)

    def pictures(self) -> list[plots.Picture]:
        """The learning curves, and what the network learned."""
        curves = plots.learning_curves(self.history, step=self.step)
        confusion = plots.confusion_matrix(self.actual, self.predicted)
        if self.network.sizes[0] == 2:
            regions = plots.decision_regions(self.network, self.records, self.actual)
            return [regions, curves, plots.network_diagram(self.network), confusion]
        grids = prediction_grids(self.records, self.actual, self.predicted)
        return [curves, confusion, *grids, plots.weight_images(self.network)]

    def report(self) -> plots.Report:
        """The scores and the pictures, as a page to save."""
        facts = {f"{self.scored_on} accuracy": f"{self.accuracy:.1%}"}
        if self.test_accuracy is not None:
            facts["Test accuracy"] = f"{self.test_accuracy:.1%}"
        facts["Training loss"] = f"{self.history[-1].loss:.4f}"
        facts["Network"] = "-".join(map(str, self.network.sizes))
        facts["Activations"] = ", ".join(map(name_of, self.network.activations))
        facts[f"{self.step.capitalize()}s"] = f"{self.history[-1].number:,}"
        return plots.Report(self.title, self.pictures(), facts)

    def __repr__(self) -> str:
        return f"<Run of {self.title}: {self.scored_on.lower()} accuracy {self.accuracy:.1%}>"

    def _repr_html_(self) -> str:
        return "".join(f"<div>{picture.svg}</div>" for picture in self.pictures())
