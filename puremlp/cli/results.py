"""What `train` prints at the end."""

import math
import unicodedata
from collections import Counter
from statistics import fmean, median
from typing import Any

from ..data.table import Labels, Rows
from ..text import counted, printable
from ..training import metrics
from .experiment import Outcome, by_label

MOST_IN_MATRIX = 12  # classes; more would not fit across a terminal


def scores(outcome: Outcome) -> dict[str, str]:
    """The score and the baseline, each under its heading."""
    classes, parts = outcome.model.task == "classification", outcome.scored
    shown = "{:.1%}".format if classes else lambda score: f"{round(score, 3) + 0.0:.3f}"
    measure = "accuracy" if classes else "R²"
    rows = counted(sum(len(part.actual) for part in parts), "row")
    if not outcome.is_held_out:
        facts = {
            f"Training {measure}": f"{shown(outcome.score)} on {rows}; {parts[0].stage.why_none}"
        }
    elif len(parts) == 1:
        facts = {f"Held-out {measure}": f"{shown(outcome.score)} on {rows}"}
    else:
        low, high = (shown(extreme(part.score for part in parts)) for extreme in (min, max))
        spread = f"the mean of {len(parts)} folds ({low} to {high})"
        facts = {f"Held-out {measure}": f"{shown(outcome.score)}, {spread}"}
    guesses = {repr(part.guess) for part in parts}
    guess = guesses.pop() if len(guesses) == 1 else "the commonest class"
    guess = guess if classes else "the mean"
    return facts | {"Baseline": f"{shown(outcome.baseline)}, by always guessing {guess}"}


def errors(outcome: Outcome) -> list[str]:
    """For each label, a confusion matrix or a summary of the residuals."""
    lines, details = [], _details(outcome)
    for name, found in details.items():
        lines += ["", f"For {name}:"] if len(details) > 1 else [""]
        if residuals := found.get("residuals"):
            decimals = min(max(0, 2 - math.floor(math.log10(residuals["mean size"] or 1))), 15)
            rows = [[f"  {what}", f"{value:,.{decimals}f}"] for what, value in residuals.items()]
            lines += ["Residuals (actual − predicted):", *_table(rows)]
        else:
            lines += _confusion_lines(found["classes"], found["confusion"])
    return lines


def as_json(outcome: Outcome, X: Rows, y: Labels) -> dict[str, Any]:
    """The same, for a program. A column with no name is given by its number."""

    def column(name: str) -> str:
        return name.removeprefix("column ") if name[7:].isdigit() else name

    details, held_out = _details(outcome), outcome.is_held_out
    each = {column(name): found for name, found in details.items()}
    return {
        "task": y.task,
        "label": ", ".join(map(column, y.names)),
        "labels": [*map(column, y.names)],
        "records": len(X),
        "features": len(X[0]),
        "feature_names": [*map(column, X.columns)],
        "dropped": [*map(column, X.dropped)],
        "why_dropped": {column(name): why for name, why in X.dropped.items()},
        "notes": X.notes,
        "test_score": outcome.score if held_out else None,
        "fold_scores": [part.score for part in outcome.scored] if held_out else [],
        "baseline": outcome.baseline,
        **(details[y.name] if len(details) == 1 else {"by_label": each}),
        "settings": outcome.model.settings_._asdict(),
        "epochs": len(outcome.model.history_),
        "interrupted": outcome.interrupted,
    }


def which_model(outcome: Outcome) -> str:
    """How the model that is saved relates to the score."""
    rows = counted(len(outcome.stage.training[1]), "row")
    if outcome.model is not outcome.scored_model:
        return f"a new model, trained on all {rows} in the same way as the folds"
    fold = f" in {outcome.stage.name}" if outcome.stage.name else ""
    return f"the model that was scored{fold}, trained on {rows}"


def _details(outcome: Outcome) -> dict[str, dict[str, Any]]:
    """For each label, its classes and confusion matrix, or its residuals, over all the folds."""
    actual = by_label([t for part in outcome.scored for t in part.actual])
    predicted = by_label([p for part in outcome.scored for p in part.predicted])
    trained, found = by_label(outcome.stage.training[1]), dict[str, dict[str, Any]]()
    for name, ts, ps, seen in zip(outcome.model.label_names_, actual, predicted, trained):
        if outcome.model.task == "regression":
            found[name] = {"residuals": _residuals([t - p for t, p in zip(ts, ps)])}
        else:
            classes = sorted({*ts, *ps, *seen}, key=lambda label: (isinstance(label, str), label))
            found[name] = {"classes": classes, "confusion": metrics.confusion(ts, ps, classes)}
    return found


def _confusion_lines(classes: list[Any], counts: list[list[int]]) -> list[str]:
    names = [_short(label) for label in classes]
    if len(classes) > MOST_IN_MATRIX:
        places = range(len(classes))
        wrong = Counter({(i, j): counts[i][j] for i in places for j in places if i != j})
        rows = [[f"  {names[i]} → {names[j]}", str(n)] for (i, j), n in (+wrong).most_common(10)]
        return ["Commonest mistakes (actual → predicted):", *_table(rows)] if rows else []
    heads = names
    if sum(map(len, names)) > 48:  # too wide to write twice, so letters stand for them
        heads = [chr(ord("A") + k) for k in range(len(names))]
        names = [f"{head} {name}" for head, name in zip(heads, names)]
    rows = [[f"  {name}", *(str(n or "·") for n in row)] for name, row in zip(names, counts)]
    return ["Actual class (down) against predicted (across):", *_table([["", *heads], *rows])]


def _residuals(residuals: list[float]) -> dict[str, float]:
    return {
        "mean": fmean(residuals),
        "median size": median(map(abs, residuals)),
        "mean size": fmean(map(abs, residuals)),
        "root mean square": math.hypot(*residuals) / math.sqrt(len(residuals)),
        "lowest": min(residuals),
        "highest": max(residuals),
    }


def _short(label: object) -> str:
    text = printable(label)
    return text if len(text) <= 30 else text[:18] + "…" + text[-11:]


def _table(rows: list[list[str]]) -> list[str]:
    """The first column flush left, and the others flush right."""
    widths = [max(map(_width, column)) for column in zip(*rows)]
    lines = []
    for first, *rest in rows:
        cells = [" " * (width - _width(text)) + text for text, width in zip(rest, widths[1:])]
        lines.append("  ".join([first + " " * (widths[0] - _width(first)), *cells]))
    return lines


def _width(text: str) -> int:
    return sum(2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in text)
