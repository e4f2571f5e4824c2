"""The two ends of a demo: the check of its options, and the result that it returns."""

from collections.abc import Sequence
from dataclasses import dataclass

from .. import plots
from ..core.errors import PuremlpError, non_negative, whole_number
from ..core.network import Network, name_of
from ..plots.images import prediction_grids
from ..plots.report import Pictures
from ..training import metrics
from ..training.loop import Epoch

HIGHEST_LEARNING_RATE = 1e6


def check_options(alpha: float, seed: int, **counts: int | None) -> None:
    if not 0 < non_negative("The learning rate", alpha) <= HIGHEST_LEARNING_RATE:
        raise PuremlpError(
            f"The learning rate must be above 0 and at most {HIGHEST_LEARNING_RATE:,.0f}, "
            f"not {alpha!r}."
        )
    whole_number("The seed", seed)
    for name, count in counts.items():
        if count is not None:
            whole_number(f"The number of {name}", count, least=1)


@dataclass(repr=False)
class DemoResult:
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
        return metrics.accuracy(self.actual, self.predicted)

    def pictures(self) -> Pictures:
        """The learning curves, and what the network learned."""
        curves = plots.learning_curves(self.history, step=self.step)
        confusion = plots.confusion_matrix(self.actual, self.predicted)
        if self.network.sizes[0] == 2:
            regions = plots.decision_regions(self.network, self.records, self.actual)
            return Pictures([regions, curves, plots.network_diagram(self.network), confusion])
        grids = prediction_grids(self.records, self.actual, self.predicted)
        return Pictures([curves, confusion, *grids, plots.weight_images(self.network)])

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
        return f"<{self.title} demo: {self.scored_on.lower()} accuracy {self.accuracy:.1%}>"

    def _repr_html_(self) -> str:
        return self.pictures()._repr_html_()
