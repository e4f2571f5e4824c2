"""Tables and IDX files behind one door, for a caller that takes either."""

from typing import Any

from ..core.errors import PuremlpError
from ..text import some
from .csv_file import read_csv
from .files import FilePath
from .idx_file import is_idx, labels_beside, read_idx, read_images
from .matching import Layout, Match, layout_of
from .table import Labels, Rows


def read_labelled(
    path: FilePath, labels: FilePath | None = None, **options: Any
) -> tuple[Rows, Labels]:
    """Rows to train on. `labels` goes to `read_idx`, and the options go to `read_csv`."""
    if not _are_images(path, labels):
        return read_csv(path, **options)
    for option in ("label", "drop", "keep", "one_hot"):
        if options.get(option):
            raise PuremlpError(
                f"{path} is an IDX file, which has no columns for --{option.replace('_', '-')}. "
                "To name its file of labels, use --labels."
            )
    X, y = read_idx(path, labels)
    y.task = options.get("task") or y.task
    return X, y


def read_held_out(
    path: FilePath, labels: FilePath | None, X: Rows, y: Labels, **options: Any
) -> tuple[Rows, Labels]:
    """Rows to score on, read as the training rows `X, y` were. The options go to `Match`."""
    if _are_images(path, labels):
        X_held, y_held = read_idx(path, labels)
    else:
        X_held, y_held = Match(path, layout_of(X, y), **options).labelled(like=y)
    if y.task == "classification" and (unseen := sorted(map(repr, set(y_held) - set(y)))):
        X_held.notes.append(
            f"No training row has the label {some(unseen)}, so it is always missed."
        )
    return X_held, y_held


def read_unlabelled(
    path: FilePath, layout: Layout, copy: list[str], **options: Any
) -> tuple[Rows, dict[str, list[str]]]:
    """Rows to predict, and the text of each column named in `copy`. The options go to `Match`."""
    if not is_idx(path):
        match = Match(path, layout, **options)
        return match.rows(), dict(map(match.texts, copy))
    if copy:
        raise PuremlpError(f"{path} is an IDX file, which has no columns to copy.")
    return read_images(path), {}


def files_behind(path: FilePath, labels: FilePath | None) -> list[FilePath]:
    """Every file that reading `path` with its labels would open."""
    return [path, labels or labels_beside(path)] if _are_images(path, labels) else [path]


def _are_images(path: FilePath, labels: FilePath | None) -> bool:
    if is_idx(path):
        return True
    if labels:
        raise PuremlpError(
            f"A separate file of labels goes with an IDX file, and {path} is not one. "
            "To name the label's column, use --label."
        )
    return False
