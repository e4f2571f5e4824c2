"""`check`: try the function, compare it with finite differences, and name what is wrong."""

import io
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import redirect_stdout
from dataclasses import replace
from math import isclose

from ...core.activations import Activation
from ...core.errors import PuremlpError
from ...core.losses import Loss
from ...core.network import SHORT_FORM
from ...core.shapes import Matrix
from ..cards import Card
from ..lessons import lesson_of
from . import extremes
from .forms import BATCH, GRADIENTS, PLACES, db1, db2, dW1, dW2
from .inference import Asked, attempts_of, best_call, is_some_gradient
from .learner import CLOSE, UNWRITTEN, Learner, differs
from .mistakes import CLIPPED, NOT_CLEARED, ONE_HOT, ORDER, OVERFLOW, Mistake
from .search import Search, find_mistakes, resembling, resembling_with_a_slip
from .source import Crash, Function, lines_of, loaded
from .trials import Trial, entries
from .verdict import Correction, Verdict, not_right, worst_entry


def check(
    gradients: Function,
    form: str | None = None,
    activation: str | Activation | None = None,
    output: str | Activation | None = None,
    loss: str | Loss | None = None,
) -> Verdict:
    """Check your backpropagation for one hidden layer, and name its mistakes.

    What you leave out is worked out from your function's numbers. What you give is enforced.

    Args:
        gradients: Your function, `gradients(W1, b1, W2, b2, X, Y)`. It may expect and return lists
            or NumPy arrays. It returns dW1, db1, dW2 and db2, for the mean loss of the records.
        form: "batch" has a record in each column, for `W @ X`. "rows" has one in each row, for
            `X @ W`. "scalar" has a single record, and `w[i][j]` from input i to unit j.
        activation: The hidden layer's: a name, or your own `Activation`.
        output: The output layer's activation: a name, or your own `Activation`.
        loss: A name, or your own `Loss`.
    """
    if not callable(gradients):
        raise PuremlpError("Pass the function itself, without calling it: check(gradients).")
    asked = Asked.of(form, activation, output, loss)
    with redirect_stdout(io.StringIO()):
        learner = best_call(gradients, asked)
        verdict = Marking(learner, asked).verdict() if learner.runs else _failure(learner)
    learner.call((learner.crashes or learner.runs)[0][0])  # so that its own prints are seen, once
    return verdict


def check_source(
    source: str | Sequence[str],
    form: str | None = None,
    activation: str | Activation | None = None,
    output: str | Activation | None = None,
    loss: str | Loss | None = None,
    filename: str = "exercise.py",
) -> Verdict:
    """Run Python source, or a notebook's cells, and `check` its function named `gradients`.

    An error in the source comes back in the verdict, with its line.
    """
    expected = Asked.of(form, activation, output, loss).form or BATCH
    wrong = dict.fromkeys(expected.results, False)
    with loaded(source, filename) as (names, crashes):
        if callable(names.get("gradients")):
            verdict = check(names["gradients"], form, activation, output, loss)
            title = "Outside the function, this failed, so only the definitions after it were run"
            notes = [Card(title, crash.error, crash.lines) for crash in crashes[:1]]
            return replace(verdict, cards=verdict.cards + notes)
    if crashes:
        cards = [Card("The error", crash.error, crash.lines) for crash in crashes[:3]]
        return Verdict(False, wrong, f"The code does not run: {crashes[0].error}", cards)
    words = f"Write def gradients({expected.arguments}), which may call your other functions."
    cards = [Card("What to do", f"{words} For code of any other shape, use check_gradients.", [])]
    return Verdict(False, wrong, "There is no function named gradients.", cards)


class Marking:
    """Gathers, for each gradient, what is wrong with it and the mistakes behind that."""

    def __init__(self, learner: Learner, asked: Asked) -> None:
        self.learner, self.asked, self.form = learner, asked, learner.convention.form
        self.attempts, candidates = attempts_of(learner), asked.candidates(learner)
        likely = [parts for parts, _ in resembling(self.attempts, candidates)]
        likely = likely or resembling_with_a_slip(self.attempts, candidates)
        self.is_recognised = bool(likely)
        self.parts, found = find_mistakes(self.attempts, likely or candidates[:1])
        blank = [k for k in PLACES if not any(gradients[k] for _, gradients in self.attempts)]
        self.found = {k: [] if k in blank else found.get(k, []) for k in PLACES}
        if db2 in blank and learner.runs[0][1][db2].numbers:
            # The output deltas add up to 0, so a wrong sum in db1 accounts for zeros in db2.
            self.found[db2] = [mistake for mistake in self.found[db1] if mistake.step == "db"]
        measured = [trial.measured(self.parts) for trial, _ in learner.runs]
        for k in PLACES:  # a low bound shows even on the ordinary trials
            pairs = [(r[k].numbers, right[k]) for (_, r), right in zip(learner.runs, measured)]
            if k not in found and extremes.is_held_within_a_bound(pairs):
                self.found[k] = [CLIPPED]
        self.faults = [self._fault(k, [gradients[k] for gradients in measured]) for k in PLACES]
        self.unexplained = [
            k
            for k in PLACES
            if self.faults[k] and not self.found[k] and any(r[k].numbers for _, r in learner.runs)
        ]
        self.crashes = list(learner.crashes)
        self.overall: list[Mistake] = []  # those of no one gradient

    def verdict(self) -> Verdict:
        is_foreign = all([self.unexplained, not self.is_recognised]) and is_some_gradient(
            self.learner
        )
        self._look_at_the_calls()
        if extremes.counts_classes_in_the_batch(self.learner):
            self.overall.append(ONE_HOT)
        elif not any(self.faults):
            self._try_extremes()
        if self.parts.output == "softmax" and extremes.softmax_overflows(
            self.learner, beyond_doubt=bool(self.unexplained)
        ):
            self.overall.append(OVERFLOW)

        names, findings = self.form.results, self._findings()
        unmet = self.asked.unmet(self.learner.convention, self.parts) if self.is_recognised else []
        right = {n: not (f or self.crashes or unmet) for n, f in zip(names, self.faults)}
        passed = "right wherever the function ran" if self.crashes else "right"
        passed += " for that network" * bool(unmet)
        lines = [(name, fault or passed) for name, fault in zip(names, self.faults)]
        setting = f"Compared with {self.parts}. Called {self.learner.convention}."
        cards = [Card("Against finite differences", setting, lines)]
        cards += [_crash_card(self.learner, *crash) for crash in self.crashes[:1]]
        cards += [*self._flaw_cards(), *(finding.card() for finding in findings)]

        convention, network = self.learner.convention, str(self.parts)
        if not self.asked.accepts(convention):
            network += f", {convention}"
        elif convention.one_output:
            network += ", with a single output"
        demand = f"the check asked for {' and '.join(unmet)}"
        if not any(self.faults) and not self.crashes:
            summary = f"Right, for {network}"
            summary += f". But {demand}" * bool(unmet)
            if findings:
                summary += f". Still to mend: {', '.join(finding.name for finding in findings)}"
            summary += "."
        elif is_foreign and not findings:
            summary = (
                "Not recognised: an unknown network, or a slip in the forward pass or the loss."
            )
            cards.append(self._unrecognised_card())
        else:
            summary = not_right(findings, bool(self.unexplained), dict(zip(names, self.faults)))
            summary += f" Also, the code is for {network}, but {demand}." * bool(unmet)
            cards += [self._unknown_card()] if self.unexplained else []
        ok = all(right.values()) and not findings
        return Verdict(ok, right, summary, cards, findings, bool(self.unexplained))

    def _fault(self, k: int, measured: list[Matrix]) -> str:
        """The worst entry of a wrong gradient, or else what is amiss with its shape."""
        results = [results[k] for _, results in self.learner.runs]
        tolerance = 0.0 if self.found[k] else CLOSE  # a known mistake counts, however small
        wrong = [
            (result.numbers, right)
            for result, right in zip(results, measured)
            if result.numbers and not result.flaw and differs(result.numbers, right, tolerance)
        ]
        flaws = [result.flaw for result in results if result.flaw]
        if flaws and not any(differs(*pair) for pair in wrong):
            return flaws[0]
        return self._worst_entry(k, wrong) if wrong else ""

    def _worst_entry(self, k: int, wrong: list[tuple[Matrix, Matrix]]) -> str:
        _, theirs, right, i, j = max(
            (abs(theirs - right), theirs, right, i, j)
            for matrices in wrong
            for i, rows in enumerate(zip(*matrices))
            for j, (theirs, right) in enumerate(zip(*rows))
        )
        place = f"[{j}][{i}]" if self.learner.convention.inputs_first else f"[{i}][{j}]"
        return worst_entry(f"[{i}]" if GRADIENTS[k][1] == "db" else place, theirs, right)

    def _look_at_the_calls(self) -> None:
        for k, place in enumerate(self.learner.order):
            if place != k:
                self.found[k].append(ORDER)
                self.faults[k] = f"returned where {self.form.results[place]} belongs"
            if any(results[k].accumulates for _, results in self.learner.runs):
                self.found[k].append(NOT_CLEARED)
                self.faults[k] = self.faults[k] or "wrong from the second call on"
            if any(results[k].varies for _, results in self.learner.runs):
                self.faults[k] = "different each time, for the same arguments"

    def _try_extremes(self) -> None:
        for trial in extremes.twisted(self.learner.runs[0][0], self.parts):
            results = self.learner.run(trial)
            if isinstance(results, Crash):
                self.crashes.append((trial, results))
                continue
            right = trial.derived(self.parts)
            wrong = [k for k in PLACES if differs(results[k].numbers, right[k], extremes.LOOSE)]
            mistake = extremes.limit_in(results, trial, self.parts) if wrong else None
            for k in (k for k in wrong if not self.faults[k]):
                numbers, flaw, *_ = results[k]
                fault = flaw or self._worst_entry(k, [(numbers or [], right[k])])
                self.faults[k] = f"{fault}, on {trial}"
                self.found[k] += [mistake] if mistake else []
                self.unexplained += [] if mistake else [k]

    def _equation(self, topic: str) -> tuple[str, str]:
        """The right equation for this form and network, and its lesson."""
        if topic == "output delta":
            is_short = (self.parts.output, self.parts.loss) in SHORT_FORM
            chain = "chain sum" if self.parts.output == "softmax" else "chain product"
            topic = "short delta" if is_short else chain
        if topic not in self.form.equations:
            return "", ""
        equation, function = self.form.equations[topic]
        # The equations are written for the form's own layout of the weights.
        misleads = self.learner.convention.transposed and topic in ("forward", "hidden delta", "dW")
        return "" if misleads else equation, lesson_of(function) or ""

    def _findings(self) -> list[Correction]:
        places = defaultdict(list)
        for k, mistakes in self.found.items():
            for mistake in mistakes if self.faults[k] else []:
                places[mistake[:3]].append(k)
        findings = []
        for (name, what, topic), seen in [*places.items(), *((m[:3], []) for m in self.overall)]:
            topic = "db" if topic == "dW" and set(seen) <= {db1, db2} else topic
            names = [self.form.results[k] for k in seen]
            findings.append(Correction(name, what, names, *self._equation(topic)))
        return findings

    def _flaw_cards(self) -> Iterator[Card]:
        """For each gradient that came back in a wrong shape or not as numbers, its line."""
        for k, name in enumerate(self.form.results):
            flaws = [(trial, r[k].flaw) for trial, r in self.learner.runs if r[k].flaw]
            for trial, flaw in flaws[:1]:
                if flaw != UNWRITTEN:
                    lines = lines_of(self.learner.function, self.learner.order[k])
                    yield Card(f"{name}, on {trial}", f"It is {flaw}.", lines)

    def _unknown_card(self) -> Card:
        """The first step of the backward pass that goes wrong."""
        if {dW2, db2} <= set(self.unexplained):
            clue = "Both output gradients are wrong: look at the forward pass and the output delta."
            topic = "output delta"
        elif self.unexplained == [dW1, db1]:
            clue = "The output layer is accounted for, so look at the hidden delta."
            topic = "hidden delta"
        else:
            k = self.unexplained[-1]
            clue = f"Look first at the line that turns the delta into {self.form.results[k]}."
            topic = GRADIENTS[k][1]
        equation, lesson = self._equation(topic)
        lines = [*self._patterns(), *([("Should be", equation)] if equation else [])]
        words = f"No known mistake gives these numbers. {clue}"
        return Card("An unknown mistake", words, lines, lesson)

    def _unrecognised_card(self) -> Card:
        words = (
            "The four gradients agree with each other, so the backward pass may well be right for "
            "your forward pass. If you use an activation or a loss of your own, pass it to check "
            "as an Activation or a Loss. For anything else, such as a penalty, use "
            "check_gradients. If you meant none of that, look at the forward pass and at what you "
            "divide by."
        )
        return Card("What to do", words, [*self._patterns()], self._equation("forward")[1])

    def _patterns(self) -> Iterator[tuple[str, str]]:
        """A word on each unexplained gradient that is all zeros, or a multiple of the right one."""
        search, (trial, results) = Search(self.attempts, self.parts), self.learner.runs[0]
        for k in self.unexplained:
            c = (search.factors(k) or {}).get(0, 0.0) / self.parts.factor(len(trial.Y))
            if (numbers := results[k].numbers) and not any(entries(numbers)):
                yield self.form.results[k], "is all zeros"
            elif c and not isclose(c, 1, rel_tol=CLOSE):
                yield self.form.results[k], f"is {c:.6g} times the right answer, on {trial}"


def _failure(learner: Learner) -> Verdict:
    trial, crash = learner.crashes[0]
    wrong = dict.fromkeys(learner.convention.form.results, False)
    cards = [_crash_card(learner, trial, crash)]
    return Verdict(False, wrong, f"Your function failed: {crash.error}", cards)


def _crash_card(learner: Learner, trial: Trial, crash: Crash) -> Card:
    words = f"It was called as gradients({learner.convention.form.arguments}), "
    words += f"{learner.convention}. Every size must be taken from these arguments."
    lines = [*crash.lines, ("Error", crash.error)]
    lines += [("Runs on", str(trial)) for trial, _ in learner.runs[:1]]
    return Card(f"It failed on {trial}", words, lines)
