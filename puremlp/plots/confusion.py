"""Which classes are taken for which."""

from collections import Counter
from typing import Any

from ..text import counted
from ..training.metrics import accuracy, confusion
from .model_view import as_class, in_order, label_pairs, listed
from .style import BLUE, FAINT, INK, ORANGE, swatch_key
from .svg import LINE, MARGIN, WIDTH, Canvas, Picture, fitted, width_of

MOST_CLASSES = 30
LABEL_ROOM, SHARE_ROOM, LARGEST_CELL = 100, 44, 80


def confusion_matrix(
    actual: Any, predicted: Any, classes: Any = None, *, title: str = "Confusion matrix"
) -> Picture:
    """A row for each actual class, which counts what its records were predicted to be.

    `classes` sets the order. Of more than 30, those in the most mistakes are drawn. Where each
    record has several labels, each combination of them counts as a class.
    """
    pairs = label_pairs(actual, predicted)
    truths, guesses = zip(*pairs)
    first = [] if classes is None else listed(classes, "classes")
    every = in_order(truths + guesses, map(as_class, first))
    blame = Counter(label for pair in pairs if pair[0] != pair[1] for label in pair)
    kept = set(sorted(every, key=lambda label: -blame[label])[:MOST_CLASSES])
    labels = [label for label in every if label in kept]
    counts, totals = confusion(truths, guesses, labels), Counter(truths)

    share = accuracy(truths, guesses)
    note = f"{round(share * len(pairs)):,} of {counted(len(pairs), 'record')} right ({share:.1%}). "
    note += "Shades show each cell's share of its row. "
    if len(labels) < len(every):
        note += f"These are the {len(labels)} of {len(every):,} classes in the most mistakes."
    widest = max(width_of(fitted(label, LABEL_ROOM)) for label in labels)
    left, right = MARGIN + 26 + widest, SHARE_ROOM + MARGIN
    least = max(LINE, width_of(str(max(map(max, counts)))) + 3)
    cell = max(least, min((WIDTH - left - right) / len(labels), LARGEST_CELL))
    side = cell * len(labels)
    canvas = Canvas(title, note, round(left + side + right))
    canvas.legend([swatch_key("right", BLUE, 0.6), swatch_key("wrong", ORANGE, 0.6)])
    left, top = left + (canvas.width - left - side - right) / 2, canvas.y + 22
    upright = widest <= cell - 2

    canvas.text(left + side + SHARE_ROOM, top - 10, "right", "end", opacity=FAINT)
    for i, (label, row) in enumerate(zip(labels, counts)):
        x, y = left + (i + 0.5) * cell, top + (i + 0.5) * cell
        canvas.text(left - 7, y, label, "end", LABEL_ROOM)
        if upright:
            canvas.text(x, top + side + 13, label, "middle", LABEL_ROOM)
        else:
            canvas.text(x, top + side + 7, label, "end", LABEL_ROOM, turn=-90)
        recall = f"{100 * row[i] // totals[label]}%" if totals[label] else "–"
        canvas.text(left + side + SHARE_ROOM, y, recall, "end", opacity=FAINT)
        for j, count in enumerate(row):
            if count:
                tip = f"{label!s:.60} predicted as {labels[j]!s:.60}: {count:,}"
                box = {"x": left + j * cell, "y": top + i * cell, "width": cell, "height": cell}
                opacity = 0.1 + 0.55 * (count / totals[label]) ** 0.5  # lifts rare mistakes
                canvas.add("rect", tip, **box, fill=BLUE if i == j else ORANGE, opacity=opacity)
                canvas.text(left + (j + 0.5) * cell, y, count, "middle", pointer_events="none")

    for step in (k * cell for k in range(len(labels) + 1)):
        d = f"M{left + step:.1f} {top:.1f}v{side:.1f}M{left:.1f} {top + step:.1f}h{side:.1f}"
        canvas.add("path", d=d, stroke=INK, opacity=0.14)
    canvas.text(left - widest - 20, top + side / 2, "actual", "middle", turn=-90)
    canvas.y = top + side + (43 if upright else 30 + widest)
    canvas.text(left + side / 2, canvas.y - 8, "predicted", "middle")
    return canvas.finish()
