"""Why won't it learn? `evidence` measures a run, `rules` name a cause, `retraining` cures it."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, partial
from typing import Any

from ...models import Model
from ...training.inputs import as_pair
from .evidence import Evidence
from .findings import CHORES, Diagnosis, Finding
from .retraining import Adapt, Advice, advise
from .rules import examine

__all__ = ["Diagnosis", "Finding", "diagnose"]


def diagnose(model: Model, X: Any = None, y: Any = None, adapt: Adapt = dict) -> Diagnosis:
    """What is wrong with this run. This only looks: changes are tried when the advice is read.

    `adapt` cuts a change down to the settings that the caller can make, before it is tried.
    """
    given = None if X is None and y is None else as_pair(X, y)
    with _quietly():
        run = Evidence(model, given)
        found = examine(run)
        notes = [] if found else _notes(run)
    cure = cache(_quietly()(lambda: advise(run, next(iter(found)), adapt)))
    findings = [
        Finding(name, evidence, partial(Advice, CHORES[name], {}) if name in CHORES else cure)
        for name, evidence in found.items()
    ]
    return Diagnosis(findings, notes)


@contextmanager
def _quietly() -> Iterator[None]:
    """What there was to say about the rows was said when they were first used."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        yield


def _notes(run: Evidence) -> list[str]:
    """What a diagnosis with no finding cannot vouch for."""
    if not run.history:
        return ["No epoch has run yet."]
    notes = []
    if run.struggling and not run.ended:
        notes.append("The loss is still high, so go on for more epochs.")
    if run.held_out_rows and not run.held_out:
        notes.append("The held-out rows are too few, or too alike, to show overfitting.")
    elif not run.held_out_rows and not run.given:
        notes.append("Overfitting shows only on held-out rows, and this run had none.")
    return notes
