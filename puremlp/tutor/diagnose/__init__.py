"""Why won't it learn? `evidence` measures a run, `causes` and `symptoms` judge it."""

from random import Random
from typing import Any

from ...core.errors import PuremlpError
from ...models import Model
from . import causes, symptoms
from .evidence import Run
from .findings import Diagnosis, Finding

__all__ = ["Diagnosis", "Finding", "diagnose"]


def diagnose(model: Model, X: Any = None, y: Any = None) -> Diagnosis:
    """What is wrong with this run, the cause first and then its symptoms. Nothing is changed."""
    network, given = model.network_, X is not None or y is not None
    rows = (X, y) if given else model.training_sample
    if rows is None:
        raise PuremlpError("A saved model holds no rows. Pass some: model.diagnose(X, y).")
    if (records := model.records(*rows)) is None:
        raise PuremlpError("None of these labels is among the model's classes.")
    sample = records.take(Random(0).sample(range(len(records)), min(300, len(records))))
    run = Run(
        network, model.history_, model.settings_, sample, model.targets_, model.finished, given
    )
    cause = next(filter(None, (suspect(run) for suspect in causes.SUSPECTS)), None)
    findings = [cause] if cause else []
    if not cause or cause.name != "overfitting":  # the symptoms are of a failure to fit
        for symptom in filter(None, (look(run) for look in symptoms.SYMPTOMS)):
            first = findings[0] if findings else symptom
            findings.append(symptom._replace(advice=first.advice, change=first.change))
    return Diagnosis(findings, [] if findings else _notes(run))


def _notes(run: Run) -> list[str]:
    """What a diagnosis with no finding cannot vouch for."""
    if not run.history:
        return ["No epoch has run yet."]
    notes = []
    if run.struggling and not run.on_other_rows:
        more = "another optimizer or seed" if run.long_stalled else "more epochs"
        notes.append(f"The loss is still high, so try {more}.")
    if run.history[-1].held_out_loss is None and not run.given:
        notes.append("Overfitting shows only on held-out rows, and this run had none.")
    return notes
