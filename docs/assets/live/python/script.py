"""A playground run, written out as the Python that repeats it on a desktop."""

from typing import NamedTuple

from puremlp.models import Model
from puremlp.remedies import as_keyword

from .problem import BLANK, POINTS, SETTINGS, Choices, Problem

HEADER = """\
# A run from the puremlp playground. A browser and a desktop round the last digit differently,
# so a run whose loss jumps about can drift apart over many epochs.
"""

MEAN_LOSS = """\

def mean_loss(X, y):
    inputs, targets = model.records(X, y).whole
    return batch.loss(model.network_, batch.forward(model.network_, inputs), targets)
"""


class Weight(NamedTuple):
    """`W[unit][source]` of a layer, all counted from 0. A bias has no source."""

    layer: int
    unit: int
    source: int | None = None


class Edit(NamedTuple):
    """A weight that was set by hand, after so many epochs."""

    epoch: int
    weight: Weight
    value: float


def script(choices: Choices, problem: Problem, model: Model, edits: list[Edit]) -> str:
    source = {"file": ", read_csv", "blank": ""}.get(choices.data, ", datasets")
    source += ", hold_out" if problem.held_out or problem.surplus else ""
    imports = [
        f"from puremlp import {type(model).__name__}{source}",
        "from puremlp.core import batch",
    ]
    settings = {name: getattr(model, name) for name in [*SETTINGS, "scale"]}
    settings["epochs"] = len(model.history_)
    building = [
        f"model = {type(model).__name__}(",
        *(f"    {name}={value!r}," for name, value in settings.items()),
        ")",
    ]
    rows = "X, y, held_out" if problem.held_out else "X, y"
    training = _with_edits(rows, edits) if edits else [f"model.fit({rows})"]
    scored = {"Training": "X, y"} | ({"Held-out": "*held_out"} if problem.held_out else {})
    figures = [
        f'print("{which} {measure}:", {function}({rows}))'
        for measure, function in {"loss": "mean_loss", "score": "model.score"}.items()
        for which, rows in scored.items()
    ]
    parts = [imports, _data(choices, problem), building, training, [MEAN_LOSS], figures]
    return HEADER + "\n".join("\n".join(lines) + "\n" for lines in parts)


def _data(choices: Choices, problem: Problem) -> list[str]:
    if choices.data == "file":
        options = (as_keyword(*item) for item in choices.reading.items())
        arguments = ", ".join([repr(choices.file), *options])
        lines = [f"X, y = read_csv({arguments})  # keep the file beside this script"]
    elif choices.data == "blank":
        lines = [f"X, y = {BLANK!r}"]
    else:
        arguments = f"n={POINTS}, noise={choices.noise}, seed={choices.seed}"
        lines = [f"X, y = datasets.{choices.data}({arguments})"]
    how = f"seed={choices.seed}" + ("" if problem.classifies else ", stratify=False")
    if problem.surplus:
        lines.append(f"(X, y), unused = hold_out(X, y, share={problem.surplus}, {how})")
    if problem.held_out:
        lines.append(f"(X, y), held_out = hold_out(X, y, share={choices.held_out}, {how})")
    if choices.placed:
        lines.append(f"X += {[[x_1, x_2] for x_1, x_2, _ in choices.placed]}  # placed by hand")
        lines.append(f"y += {[k for _, _, k in choices.placed]}")
    return lines


def _with_edits(rows: str, edits: list[Edit]) -> list[str]:
    lines, done = [f"epochs = model.fit_epochs({rows})"], 0
    for epoch, (layer, unit, source), value in edits:
        if epoch > done:
            lines += [f"for _ in range({epoch - done}):", "    next(epochs)"]
        place = f"b[{unit}]" if source is None else f"W[{unit}][{source}]"
        lines.append(f"model.network_.layers[{layer}].{place} = {value!r}  # set by hand")
        done = epoch
    return [*lines, "list(epochs)  # the remaining epochs"]
