"""Why won't it learn? `evidence` measures a run, `causes` and `symptoms` judge it."""

from ...core.network import Network
from ...training.loop import Epoch, Records
from ...training.settings import Settings
from ...training.targets import Classes, Quantities
from . import causes, symptoms
from .evidence import Run
from .findings import Diagnosis, Finding

__all__ = ["Diagnosis", "Finding", "diagnose"]


def diagnose(
    network: Network,
    history: list[Epoch],
    settings: Settings,
    sample: Records,
    targets: Classes | Quantities,
    finished: bool = True,
    given: bool = False,
) -> Diagnosis:
    """What is wrong with this run, the cause first and then its symptoms. Nothing is changed.

    The `sample` is of the training records, unless the caller has `given` others. A run that is
    not `finished` gets the benefit of the doubt.
    """
    run = Run(network, history, settings, sample, targets, finished, given)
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
