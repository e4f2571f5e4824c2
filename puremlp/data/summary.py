"""What a reader found and decided, in sentences."""

from collections import Counter

from ..text import counted, some
from .cells import Category
from .table import Labels, Rows


def describe(X: Rows, y: Labels) -> list[str]:
    """The rows, label, task, features, dropped columns and notes, a line for each.

    The lines hold text from the file, so escape them for wherever they go.
    """
    if y.task == "classification":
        counts = Counter(y)
        classes = some(
            [f"{str(label)[:40]} ({count:,})" for label, count in counts.most_common()], 10
        )
        task = f"classification into {counted(len(counts), 'class')}: {classes}"
    else:
        task = f"regression, on values from {min(y):g} to {max(y):g}"
    lines = [
        f"Rows: {len(X):,}",
        f"Label: {y.name}" + (f" ({y.reason})" if y.reason else ""),
        f"Task: {task}",
        f"Features: {len(X[0]):,}" + (f" ({some(X.columns)})" if X.columns else ""),
    ]
    if one_hot := [*categorical_columns(X).values()]:
        lines.append(f"One-hot: {some(one_hot, 30)}")
    lines += [f"Dropped: {name}, because {reason}" for name, reason in X.dropped.items()]
    return lines + [f"Note: {note}" for note in X.notes]


def categorical_columns(X: Rows) -> dict[int, str]:
    """The names of the columns that `read_csv` read as categories, by their place."""
    firsts = (next((r[j] for r in X if r[j] is not None), None) for j in range(len(X.columns)))
    return {j: X.columns[j] for j, cell in enumerate(firsts) if isinstance(cell, Category)}
