"""One run of the playground: train a little, then say what there is to draw."""

from array import array
from collections.abc import Sequence
from math import isfinite
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any, NamedTuple

from puremlp import Layer, PuremlpError
from puremlp.core import batch, scalar
from puremlp.limits import require_within
from puremlp.remedies import option, worded
from puremlp.training.loop import Epoch
from puremlp.training.records import Records
from puremlp.training.split import Pair
from puremlp.training.targets import known_records
from puremlp.training.trainer import Overflow, Tally
from puremlp.tutor.diagnose import Finding, diagnose
from puremlp.tutor.diagnose.findings import CHORES
from puremlp.tutor.explain import chain_rule

from .problem import MOST_EPOCHS, SETTINGS, Choices, as_control, model_of, problem_of
from .scene import Scene
from .script import Edit, Weight, script

MOST_INPUTS = 1000
MOST_UNITS = 8  # in a hidden layer, as in settings.js
LARGEST_EDIT = 1000
FRAME = 0.03  # seconds of training, after which a frame takes on no further epoch
LINGER = 2  # a finding is over once the run is this many times as long as when it was last seen
OVERFLOWED = (
    "The numbers overflowed, so training has stopped. "
    f"Choose a lower {as_control('learning_rate')}."
)


class Sighting(NamedTuple):
    """A finding, and the last epoch at which it was seen."""

    finding: Finding
    epoch: int


class Run:
    """A model in training. Every method returns plain values.

    Attributes:
        now: The losses and scores of the network as it stands.
    """

    @worded(as_control)
    def __init__(self, choices: Choices, features: Sequence[str] = ()) -> None:
        self.choices, self.problem = choices, problem_of(choices)
        self.model = model_of(choices, self.problem)
        self.epochs = self.model.fit_epochs(*self.problem.training, self.problem.held_out)
        advice = f"Leave some columns out with {option('drop')}."
        require_within(MOST_INPUTS, self.model.encoder_.width, "inputs for the playground", advice)
        self.scene = Scene(self.model, choices, self.problem, features if choices.file else ())
        # The scene draws only a sample of a large file, and the figures are for all of it.
        self.training = self._records(self.problem.training)
        self.held_out = self.problem.held_out and self._records(self.problem.held_out)
        self.edits: list[Edit] = []
        self.sightings: dict[str, Sighting] = {}
        self.halted = ""
        self._measure()

    def look(self, features: Sequence[str] = ()) -> dict[str, Any]:
        """The scene, on the plane of these features if any are given."""
        if features:
            self.scene = Scene(self.model, self.choices, self.problem, features)
        return {**self.scene.describe(), "notes": self.problem.notes}

    def train(self, most: int) -> dict[str, Any]:
        """Up to `most` more epochs, and why there will be no more, if that is so."""
        before = len(self.model.history_)
        self.halted = self.halted or self._advance(most)
        history = [epoch._asdict() for epoch in self.model.history_[before:]]
        return {"history": history, "halted": self.halted}

    def frame(self, edges: str, point: int) -> dict[str, Any]:
        """Every unit's output over the grid, the weights, and the numbers for the edges.

        `edges` is "weights", "gradients" for those of the training loss, or "point" for one's own.
        """
        network, scene = self.model.network_, self.scene
        signals = batch.forward(network, scene.grid)
        units = [[[*scene.grid[i]] for i in scene.shown], *(A for _, _, A in signals)]
        outputs = signals[-1].Z
        if len(scene.axes) == 1 and not self.problem.classifies:  # a curve, in the label's units
            outputs = [[self.model.targets_.decode([z]) for z in outputs[0]]]
        on_edges = network.layers
        if edges == "gradients":
            X, Y = self.training.whole
            on_edges = batch.backward(network, batch.forward(network, X), Y)
        elif edges == "point":
            x, t = [*scene.records.inputs[point]], scene.records.targets[point]
            on_edges = scalar.backward(network, scalar.forward(network, x), t)
        return {
            "now": self.now._asdict(),
            "units": [[array("d", field) for field in column] for column in units],
            "outputs": [array("d", field) for field in outputs],
            "layers": _plain(network.layers),
            "onEdges": _plain(on_edges),
        }

    def follow(self, weight: Sequence[Any], point: int) -> dict[str, Any]:
        """The chain rule from one weight to one point's loss."""
        x, t = [*self.scene.records.inputs[point]], self.scene.records.targets[point]
        rate = self.choices.learning_rate
        return chain_rule(self.model.network_, x, t, *Weight(*weight), rate, digits=4)

    def diagnosis(self) -> dict[str, Any]:
        """What `diagnose` sees, without trying any change. A flaw in the rows has its `chore`.

        A run that wavers about a rule's threshold would make its finding flicker, so each lingers.
        """
        epoch, diagnosis = self.now.number, diagnose(self.model, adapt=_settable)
        seen = {finding.name: Sighting(finding, epoch) for finding in diagnosis.findings}
        causes = seen.keys() - CHORES.keys()  # a new cause takes the old one's place at once
        recent = {n: s for n, s in self.sightings.items() if epoch < LINGER * s.epoch}
        self.sightings = seen if causes else recent | seen
        findings = [
            {key: getattr(finding, key) for key in ("name", "title", "evidence", "lesson")}
            | {"epoch": seen_at, "chore": CHORES.get(finding.name, "")}
            for finding, seen_at in self.sightings.values()
        ]
        return {"findings": findings, "notes": diagnosis.notes}

    def cure(self, name: str) -> dict[str, Any]:
        """For this finding, try the changes that the controls can make, and give the best."""
        if name not in self.sightings:
            return {"words": "The trouble has passed by itself.", "change": None}
        finding = self.sightings[name].finding
        change = _settable(finding.change)  # empty where the cure is only to start again
        controls = ", ".join(as_control(*item) for item in change.items())
        words = [finding.advice, controls and f"This run has {controls}.", finding.gain]
        return {
            "words": " ".join(filter(None, words)),
            "change": change if finding.change else None,
        }

    def edit(self, weight: Sequence[Any], value: float) -> None:
        if not abs(value) <= LARGEST_EDIT:
            raise PuremlpError(f"Give a weight between −{LARGEST_EDIT} and {LARGEST_EDIT}.")
        edit = Edit(len(self.model.history_), Weight(*weight), float(value))
        layer, unit, source = edit.weight
        W, b = self.model.network_.layers[layer]
        if source is None:
            b[unit] = edit.value
        else:
            W[unit][source] = edit.value
        self.edits = [e for e in self.edits if e[:2] != edit[:2]] + [edit]
        self.sightings = {}
        self._measure()

    def script(self) -> str:
        return script(self.choices, self.problem, self.model, self.edits)

    def saved_model(self) -> str:
        """The text of the model's file."""
        model, settings = self.model, self.model.settings_
        model.settings_ = settings._replace(epochs=len(model.history_))
        try:
            with TemporaryDirectory() as folder:
                model.save(path := Path(folder, "model.json"))
                return path.read_text(encoding="utf-8")
        finally:
            model.settings_ = settings

    def _advance(self, most: int) -> str:
        deadline = perf_counter() + FRAME
        try:
            for done, epoch in enumerate(self.epochs, 1):
                self._measure(epoch)
                if not isfinite(self.now.loss):  # the model would notice only in the next epoch
                    self.model.overflowed_ = True
                    return OVERFLOWED
                if done == most or perf_counter() > deadline:
                    return ""
        except Overflow:
            return OVERFLOWED
        return f"A run ends after {MOST_EPOCHS:,} epochs."

    def _measure(self, epoch: Epoch | None = None) -> None:
        """Score the network as it stands, after this epoch or after an edit.

        An epoch's own training figures are gathered while the weights still move, so they belong
        to no one network. These take their place in the history, and so in the findings.
        """
        history, held_out = self.model.history_, self.held_out
        if epoch is None:
            epoch = Epoch(len(history), 0, 0, *(self._scores(held_out) if held_out else ()))
        loss, score = self._scores(self.training)
        self.now = epoch._replace(loss=loss, score=score)
        if history:
            history[-1] = self.now

    def _records(self, rows: Pair) -> Records:
        return known_records(self.model.encoder_, self.model.targets_, *rows)

    def _scores(self, records: Records) -> tuple[float, float]:
        network, (X, Y) = self.model.network_, records.whole
        tally = Tally(network, self.model.targets_)
        tally.add(batch.forward(network, X), Y)
        return tally.scores()


def _settable(change: dict[str, Any]) -> dict[str, Any]:
    """As much of a change as the controls can make."""
    possible = {name: value for name, value in change.items() if name in SETTINGS}
    if "hidden" in possible:
        possible["hidden"] = [min(units, MOST_UNITS) for units in possible["hidden"]]
    return possible


def _plain(layers: list[Layer]) -> list[dict[str, Any]]:
    return [{"W": [[*row] for row in W], "b": b} for W, b in layers]
