"""Which classes are taken for which."""

from collections import Counter
from math import radians, sin
from typing import Any

from ..text import counted
from ..training.metrics import confusion
from .canvas import MARGIN, SMALL, Canvas, Picture
from .given import label_pairs, listed
from .lettering import width_of
from .style import BLUE, INK, ORANGE, swatch_key

MOST_CLASSES = 30
LABEL_ROOM = 110
SHARE_ROOM = 46  # for each row's share of right answers


def confusion_matrix(
    actual: Any, predicted: Any, classes: Any = None, *, title: str = "Confusion matrix"
) -> Picture:
    """A row for each actual class, which counts what its records were predicted to be.

    `classes` sets the order. Of more than 30, those in the most mistakes are drawn.
    """
    pairs = label_pairs(actual, predicted)
    every = _ordered(pairs, [] if classes is None else listed(classes, "classes"))
    blame = Counter(label for pair in pairs if pair[0] != pair[1] for label in pair)
    kept = set(sorted(every, key=lambda label: -blame[label])[:MOST_CLASSES])
    labels = [label for label in every if label in kept]
    truths, guesses = zip(*pairs)
    counts, totals = confusion(truths, guesses, labels), Counter(truths)

    right = sum(truth == guess for truth, guess in pairs)
    note = f"{right:,} of {counted(len(pairs), 'record')} right ({right / len(pairs):.1%}). "
    note += "Shades show each cell's share of its row. "
    if len(labels) < len(every):
        note += f"These are the {len(labels)} of {len(every):,} classes in the most mistakes."
    canvas = Canvas(title, note)
    canvas.legend([swatch_key("right", BLUE, 0.6), swatch_key("wrong", ORANGE, 0.6)])

    size = SMALL if len(labels) <= 20 else 10
    widest = min(LABEL_ROOM, max(width_of(str(label)[:100], size) for label in labels))
    spare = canvas.room - widest - 32 - SHARE_ROOM
    cell = min(spare / len(labels), 84)
    side = cell * len(labels)
    left, top = MARGIN + 32 + widest + (spare - side) / 2, canvas.y + 22
    upright = widest <= cell - 2
    slant = 50 if cell > 20 else 90

    canvas.text(left + side + SHARE_ROOM, top - 10, "right", "end", opacity=0.72)
    for i, (label, row) in enumerate(zip(labels, counts)):
        x, y = left + (i + 0.5) * cell, top + (i + 0.5) * cell
        canvas.text(left - 8, y, label, "end", size, LABEL_ROOM)
        if upright:
            canvas.text(x, top + side + 13, label, "middle", size)
        else:
            canvas.text(x, top + side + 8, label, "end", size, LABEL_ROOM, turn=-slant)
        share = f"{100 * row[i] // totals[label]}%" if totals[label] else "–"
        canvas.text(left + side + SHARE_ROOM, y, share, "end", size, opacity=0.72)
        for j, count in enumerate(row):
            if count:
                tip = f"{label!s:.60} predicted as {labels[j]!s:.60}: {count:,}"
                corner = left + j * cell, top + i * cell
                _draw_cell(canvas, corner, cell, count, count / totals[label], i == j, tip)

    steps = [k * cell for k in range(len(labels) + 1)]
    lines = (
        f"M{left + s:.1f} {top:.1f}v{side:.1f}M{left:.1f} {top + s:.1f}h{side:.1f}" for s in steps
    )
    canvas.add("path", d="".join(lines), stroke=INK, opacity=0.14)
    canvas.text(left - widest - 25, top + side / 2, "actual", "middle", turn=-90)
    canvas.y = top + side + (36 if upright else 28 + widest * sin(radians(slant)))
    canvas.text(left + side / 2, canvas.y, "predicted", "middle")
    canvas.y += 6
    return canvas.finish()


def _draw_cell(
    canvas: Canvas,
    corner: tuple[float, float],
    cell: float,
    count: int,
    share: float,
    is_right: bool,
    tip: str,
) -> None:
    x, y = corner
    fill = BLUE if is_right else ORANGE
    opacity = 0.1 + 0.55 * share**0.5  # the root lifts rare mistakes into view
    canvas.add("rect", tip, x=x, y=y, width=cell, height=cell, fill=fill, opacity=opacity)
    size = min(14, 0.7 * cell, (cell - 2) / width_of(f"{count:,}", 1))
    if size >= 6:
        canvas.text(x + cell / 2, y + cell / 2, f"{count:,}", "middle", size, pointer_events="none")


def _ordered(pairs: list[tuple[Any, Any]], classes: list[Any]) -> list[Any]:
    """The `classes`, and then any other label that occurs."""
    others = {label for pair in pairs for label in pair}.difference(classes)
    by_kind = sorted(others, key=lambda v: (0, v) if isinstance(v, int | float) else (1, str(v)))
    return [*dict.fromkeys(classes), *by_kind]
