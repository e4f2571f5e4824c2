"""`check`: try the function, compare it with finite differences, and name what is wrong."""

import inspect
from collections import defaultdict

from ...core.errors import PuremlpError
from ...core.shapes import shape
from ..cards import Card
from ..lessons import lesson_of
from .catalogue import OVERFLOW, Mistake
from .clues import unknown_card
from .forms import GRADIENTS, Form, chosen, db1, db2
from .learner import Crash, Function, Result, crash, lines_of, module_for, run
from .report import Finding, Report
from .search import Attempt, find_mistakes, largest_error
from .trials import FAR, Trial, entries, far_out, trials

Runs = list[tuple[Trial, list[Result]]]

# (how closely a mistake must reproduce the numbers, how far off they must be to count as wrong).
# The first pair catches even an update at a tiny learning rate. The second forgives the rounding
# of right code that uses 32-bit floats or an epsilon.
EXACT, ROUGH = (1e-11, 1e-8), (1e-6, 1e-5)
FAR_TOLERANCE = 1e-3  # a 32-bit float near 1000 has few digits left


def check(gradients: Function, form: str | None = None, activation: str | None = None) -> Report:
    """Check your own backpropagation against finite differences, and name its mistakes.

    The network has one hidden layer, a softmax output and the cross-entropy loss.

    Args:
        gradients: Your function. It gets plain lists, and may return lists or NumPy arrays.
        form: "batch" for `gradients(W1, b1, W2, b2, X, Y)`, with a record in each column of X and
            Y, or "scalar" for `gradients(w_1, bias_1, w_2, bias_2, x, t)`, with one record and
            `w[i][j]` from input i to unit j. Left out, it is "scalar" if the last argument is `t`.
        activation: The hidden layer's. Left out, it is "relu" for "batch" and "tanh" for "scalar".
    """
    if not callable(gradients):
        raise PuremlpError("Pass the function itself, without calling it: check(gradients).")
    layout = chosen(_form_of(gradients) if form is None else form, activation)
    tried = trials(layout.activation, layout.name == "scalar")
    outcomes = [(trial, run(gradients, layout, trial)) for trial in tried]
    runs = [(trial, outcome) for trial, outcome in outcomes if not isinstance(outcome, Crash)]
    crashes = [(trial, outcome) for trial, outcome in outcomes if isinstance(outcome, Crash)]
    cards = [_crash_card(*crashes[0], layout, runs)] if crashes else []
    if not runs:
        return _failure(layout, cards[0])

    attempts = [Attempt(trial, [numbers for numbers, _ in results]) for trial, results in runs]
    found, verdicts = _judge(attempts, runs, layout)
    wrong = [k for k, verdict in enumerate(verdicts) if verdict]
    unexplained = [k for k in wrong if k not in found and any(a.gradients[k] for a in attempts)]
    findings = _findings({k: found.get(k, []) for k in wrong}, layout)
    if _overflows(gradients, layout, *runs[-1], beyond_doubt=bool(unexplained)):
        findings.append(_finding(OVERFLOW, layout.results, layout))
        far = f"wrong when {FAR:g} is added to every logit, or taken from it"
        verdicts = [verdict or far for verdict in verdicts]

    passed = "right wherever the function ran" if crashes else "right"
    lines = [(name, verdict or passed) for name, verdict in zip(layout.results, verdicts)]
    cards.insert(0, Card("Against finite differences", "", lines))
    cards += [*_flaw_cards(gradients, layout, runs), *map(_mistake_card, findings)]
    cards += [unknown_card(attempts, layout, unexplained)] if unexplained else []
    right = {name: not verdict and not crashes for name, verdict in zip(layout.results, verdicts)}
    ok = all(right.values())
    names = [*dict.fromkeys(f.name for f in findings), *["an unknown mistake"] * bool(unexplained)]
    outcome = "All four gradients are right" if ok else "Not right yet"
    headline = f"{outcome} ({layout.name} form, {layout.activation})"
    headline += f": {', '.join(names)}." if names else "."
    return Report(ok, right, findings, bool(unexplained), headline, cards)


def check_source(
    source: str,
    form: str | None = None,
    activation: str | None = None,
    filename: str = "exercise.py",
) -> Report:
    """Run Python source, and `check` the function named `gradients` that it defines.

    An error in the source comes back in the report, with its line.
    """
    layout = chosen(form or "batch", activation)
    with module_for(source, filename) as namespace:
        try:
            exec(compile(source, filename, "exec"), namespace)
        except (Exception, SystemExit) as error:
            return _failure(layout, Card("The code does not run", *crash(error)))
        if not callable(namespace.get("gradients")):
            words = f"Define one: def gradients({layout.arguments}): …"
            return _failure(layout, Card("There is no function named gradients", words, []))
        return check(namespace["gradients"], form, activation)


def _form_of(function: Function) -> str:
    try:
        return "scalar" if [*inspect.signature(function).parameters][5:6] == ["t"] else "batch"
    except ValueError:  # some built-in functions have no signature
        return "batch"


def _judge(
    attempts: list[Attempt], runs: Runs, form: Form
) -> tuple[dict[int, list[Mistake]], list[str]]:
    """The mistakes behind each gradient, and what is wrong with it, or "" if nothing is."""
    # Many mistakes can give a gradient of zeros, and so can a stub. It is no evidence.
    places = range(len(GRADIENTS))
    blank = [k for k in places if all(_is_zeros(results[k]) for _, results in runs)]
    telling = [
        Attempt(trial, [None if k in blank else gradients[k] for k in places])
        for trial, gradients in attempts
    ]
    for closeness, tolerance in (EXACT, ROUGH):
        found = find_mistakes(telling, closeness)
        verdicts = [_verdict(runs, k, form, tolerance) for k in places]
        if len(found) == len(GRADIENTS):
            break
    found = {k: mistakes for k, mistakes in found.items() if k not in blank}
    # The output deltas add up to 0, so a wrong sum that shows in db1 accounts for zeros in db2.
    if db2 in blank and (sums := [m for m in found.get(db1, []) if m.step == "db"]):
        found[db2] = sums
    return found, verdicts


def _is_zeros(result: Result) -> bool:
    return not result.flaw and not any(entries(result.numbers or []))


def _verdict(runs: Runs, k: int, form: Form, tolerance: float) -> str:
    """The worst entry of a wrong gradient, or else what is amiss with its shape."""
    errors = [
        (abs(theirs - right), theirs, right, i, j)
        for trial, results in runs
        for numbers, flaw in [results[k]]
        if numbers and not flaw and largest_error(numbers, trial.measured[k]) > tolerance
        for i, rows in enumerate(zip(numbers, trial.measured[k]))
        for j, (theirs, right) in enumerate(zip(*rows))
    ]
    if not errors:
        return next((results[k].flaw for _, results in runs if results[k].flaw), "")
    gap, theirs, right, i, j = max(errors)
    place = f"[{j}][{i}]" if form.name == "scalar" else f"[{i}][{j}]"
    place = f"[{i}]" if GRADIENTS[k][1] == "db" else place
    style = "z.6g" if gap > 1e-4 else "z.10g"
    return f"wrong: the worst entry, {place}, is {theirs:{style}} and should be {right:{style}}"


def _overflows(
    function: Function, form: Form, trial: Trial, usual: list[Result], beyond_doubt: bool
) -> bool:
    """Whether the results change when the logits are shifted, as they must not.

    Beside an unknown mistake that proves little, unless both shifts leave no numbers at all.
    """
    changed, broken = [], []
    for far in far_out(trial):
        outcome = run(function, form, far)
        results = [Result(None)] * len(usual) if isinstance(outcome, Crash) else outcome
        both = [(near.numbers, far.numbers) for near, far in zip(usual, results) if near.numbers]
        broken.append(any(B is None for _, B in both))
        changed += [
            B is None or shape(A) != shape(B) or largest_error(A, B) > FAR_TOLERANCE
            for A, B in both
        ]
    return all(broken) if beyond_doubt else any(changed)


def _findings(found: dict[int, list[Mistake]], form: Form) -> list[Finding]:
    places = defaultdict(list)
    for k, mistakes in found.items():
        for mistake in mistakes:
            places[mistake.what].append((mistake, form.results[k]))
    return [_finding(seen[0][0], [name for _, name in seen], form) for seen in places.values()]


def _finding(mistake: Mistake, gradients: list[str], form: Form) -> Finding:
    only_biases = mistake.topic == "dW" and set(gradients) <= set(form.results[1::2])
    equation, function = form.equations["db" if only_biases else mistake.topic]
    return Finding(mistake.name, mistake.what, gradients, equation, lesson_of(function) or "")


def _mistake_card(finding: Finding) -> Card:
    lines = [("Seen in", ", ".join(finding.gradients)), ("Right", finding.equation)]
    return Card(finding.name, finding.what, lines, finding.lesson)


def _crash_card(trial: Trial, outcome: Crash, form: Form, runs: Runs) -> Card:
    words = outcome.error
    if not outcome.lines and words.startswith("TypeError"):
        words += f". It is called as gradients({form.arguments})."
    ran = [("Runs on", str(runs[0][0]))] if runs else []
    return Card(f"Your function failed on {trial}", words, outcome.lines + ran)


def _flaw_cards(function: Function, form: Form, runs: Runs) -> list[Card]:
    """For each gradient that came back in a wrong shape or not as numbers, where it was made."""
    cards = []
    for k, name in enumerate(form.results):
        flaws = [(trial, results[k].flaw) for trial, results in runs if results[k].flaw]
        for trial, flaw in flaws[:1]:
            if flaw != "not written yet":
                cards.append(Card(f"{name}, on {trial}", f"It is {flaw}.", lines_of(function, k)))
    return cards


def _failure(form: Form, card: Card) -> Report:
    right = dict.fromkeys(form.results, False)
    return Report(False, right, [], False, "There are no gradients to check yet.", [card])
