"""One run of the playground: train a little, then say what there is to draw."""

from array import array
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any

from puremlp import Layer, PuremlpError
from puremlp.core import batch, scalar
from puremlp.limits import require_within
from puremlp.tutor.diagnose import diagnose
from puremlp.tutor.diagnose.findings import CHORES
from puremlp.tutor.explain import chain_rule

from .problem import MOST_EPOCHS, Choices, model_of, problem_of
from .scene import Scene
from .script import Edit, Weight, script

MOST_INPUTS = 1000
MOST_CLASSES = 26
LARGEST_EDIT = 1000
FRAME = 0.03  # seconds of training, after which a frame takes on no further epoch


class Run:
    """A model in training. Every method returns plain values."""

    def __init__(self, choices: Choices, features: Sequence[str] = ()) -> None:
        self.choices, self.problem = choices, problem_of(choices)
        self.model = model_of(choices, self.problem)
        self.epochs = self.model.fit_epochs(*self.problem.training, self.problem.held_out)
        inputs, *_, outputs = self.model.network_.sizes
        advice = "`puremlp train` takes far more."
        require_within(MOST_INPUTS, inputs, "inputs for the playground", advice)
        require_within(MOST_CLASSES, outputs, "classes for the playground", advice)
        self.scene = Scene(self.model, choices, self.problem, features if choices.file else ())
        self.edits: list[Edit] = []
        self.halted = ""

    def look(self, features: Sequence[str] = ()) -> dict[str, Any]:
        """The scene, on the plane of these features if any are given."""
        if features:
            self.scene = Scene(self.model, self.choices, self.problem, features)
        return {**self.scene.describe(), "notes": self.problem.notes}

    def train(self, most: int) -> dict[str, Any]:
        """Up to `most` more epochs, and why there will be no more, if that is so."""
        before, deadline = len(self.model.history_), perf_counter() + FRAME
        try:
            for done, _ in enumerate(self.epochs, 1):
                if done == most or perf_counter() > deadline:
                    break
            else:
                self.halted = self.halted or f"A run ends after {MOST_EPOCHS:,} epochs."
        except PuremlpError:
            self.halted = "The numbers overflowed. Lower the learning rate, or press Reset."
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
            X, Y = scene.training
            on_edges = batch.backward(network, batch.forward(network, X), Y)
        elif edges == "point":
            x, t = [*scene.records.inputs[point]], scene.records.targets[point]
            on_edges = scalar.backward(network, scalar.forward(network, x), t)
        return {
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

    def findings(self) -> list[dict[str, Any]]:
        """What `diagnose` sees, without trying any change. A flaw in the rows has its `chore`."""
        return [
            {key: getattr(finding, key) for key in ("name", "title", "evidence", "lesson")}
            | {"chore": CHORES.get(finding.name, "")}
            for finding in self.model.diagnose().findings
        ]

    def cure(self, most_units: int) -> dict[str, Any]:
        """Try the changes that the controls can make, and give the one that helped most."""

        def adapt(change: dict[str, Any]) -> dict[str, Any]:
            possible = {name: value for name, value in change.items() if name in Choices._fields}
            if "hidden" in possible:
                possible["hidden"] = [min(units, most_units) for units in possible["hidden"]]
            return possible

        for finding in diagnose(self.model, adapt=adapt).findings:
            return {"words": f"{finding.advice} {finding.gain}", "change": finding.change}
        return {"words": "The trouble has passed by itself.", "change": {}}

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


def _plain(layers: list[Layer]) -> list[dict[str, Any]]:
    return [{"W": [[*row] for row in W], "b": b} for W, b in layers]
