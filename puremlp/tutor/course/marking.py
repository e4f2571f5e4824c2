"""Marking the student's file function by function, so that one slip costs only one mark."""

import ast
import inspect
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from itertools import starmap
from math import isclose
from random import Random
from textwrap import dedent, shorten
from types import CodeType
from typing import Any, NamedTuple

from ...text import some
from ..cards import Card
from ..check import check
from ..check.learner import CLOSE, UNWRITTEN
from ..check.mistakes import OVERFLOW, Mistake
from ..check.search import multiple
from ..check.source import LONGEST, Crash, Function, Lines, loaded
from ..check.verdict import Correction, Verdict
from . import parts
from .exercises import EXERCISES, FAR_LOGITS, MISTAKES, Arguments
from .trial import Outcome, attempt, difference, numbers, shown, with_equal_rows

RIGHT, BORROWED, WAITING, WRONG, NOT_RUN = "right", "borrowed", "waiting", "wrong", "does not run"
STUBS = {"return None", "return", "pass", "raise NotImplementedError"}
UNCHANGED = 1e-9  # a number that is nudged and nudged back may be rounded
NO_RETURN = "It returned None. Is `return None` still there, or is your own `return` missing?"
EQUAL_ROWS = " A matrix has equal rows. Did you make one as [row] * n, which is one list n times?"
OWN_IT = f"When you have rewritten a borrowed function, delete its note, “{parts.BORROWED}”."


class Failure(NamedTuple):
    """The trial on which a function first goes wrong, and how."""

    arguments: Arguments
    outcome: Outcome
    words: str
    mistake: str = ""  # where the failure itself shows which


@dataclass(frozen=True, repr=False)
class Marks(Verdict):
    """A verdict, with each function's mark in a word or two."""

    marks: dict[str, str] = field(default_factory=dict)


def check_course(source: str | Sequence[str], filename: str = "my_network.py") -> Marks:
    """Run the student's file, or a notebook's cells, and mark every function of the course."""
    cells = parts.cells(source, filename) if isinstance(source, str) else source
    with loaded(cells, filename) as (names, crashes):
        text = source if isinstance(source, str) else "\n".join(source)
        return Marker(text, names, crashes).verdict([*EXERCISES])


class Marker:
    """Marks the functions among `names`, which `source` has defined.

    One that fails is tried again, with right ones standing in for the others that fail. If it then
    passes it is only waiting for them, and if not, the failure that is left is its own.
    """

    def __init__(self, source: str, names: dict[str, Any], crashes: list[Crash]) -> None:
        self.source, self.names, self.crashes = source, names, crashes
        self.marks: dict[str, str] = {}
        self.failures: dict[str, Failure] = {}
        self.waits_for: dict[str, list[str]] = {name: [] for name in EXERCISES}
        for name in EXERCISES:
            if name not in names:
                self.marks[name] = NOT_RUN if name in parts.signatures(source) else UNWRITTEN
            elif is_stub(_source_of(names[name])):
                self.marks[name] = UNWRITTEN
            elif failure := _first_failure(name, names[name]):
                self.marks[name], self.failures[name] = WRONG, failure
            else:
                self.marks[name] = BORROWED if self._is_borrowed(name) else RIGHT
        for name in [*self.failures]:
            with self._helped(name) as function:
                failure = _first_failure(name, function)
            if failure:
                self.failures[name] = failure
            elif self.waits_for[name]:
                self.marks[name] = WAITING

    def works(self, name: str) -> bool:
        return self.marks[name] in (RIGHT, BORROWED)

    def missing(self, functions: Iterable[str]) -> list[str]:
        """Which of these, or of those that they wait for, must be written or mended."""
        found = [*functions]
        for name in found:
            found += [other for other in self.waits_for[name] if other not in found]
        return [n for n in EXERCISES if n in found and self.marks[n] in (WRONG, UNWRITTEN, NOT_RUN)]

    def used_by(self, name: str) -> list[str]:
        """The names in a function, and in the student's helpers that it calls."""
        found = [name]
        for each in found:
            function = self.names.get(each)
            is_own = getattr(function, "__globals__", None) is self.names
            if is_own and (each == name or each not in EXERCISES):
                found += [n for n in _names_in(self.names[each].__code__) if n not in found]
        return found[1:]

    def missing_outside(self) -> list[str]:
        """What is missing for the lines outside the functions, if one of those has failed."""
        if not any(crash.progress for crash in self.crashes):
            return []
        lines = re.findall(r"^(?!def |class )\w.*", self.source, re.MULTILINE)
        names = re.findall(r"\w+", " ".join(lines))
        used = [*names, *(other for name in names for other in self.used_by(name))]
        return self.missing(name for name in used if name in EXERCISES)

    def with_errors(self, cards: list[Card]) -> list[Card]:
        """A syntax error comes first, as it spoils a whole part. A stray line's error is last."""
        missing = self.missing_outside()
        advice = [("Needs", some(missing))] if missing else []
        advice.append(("What to do", "If the line was only there to try something, delete it."))
        first, last = [], []
        for error, lines, progress in self.crashes[:3]:
            if progress:
                last.append(Card("A line outside the functions failed", error, lines + advice))
            else:
                first.append(Card("Python cannot read your code", error, lines))
        return first + cards + last

    def verdict(self, functions: list[str]) -> Marks:
        """The report on these functions."""
        marks = {name: self.marks[name] for name in functions}
        named = {}
        for name in (name for name in marks if marks[name] == WRONG):
            with self._helped(name) as function:
                named[name] = _mistakes(name, function, self.failures[name])
        findings = [Correction(m.name, m.what, [name]) for name in named for m in named[name]]
        cards = [self._overview(marks), *(self._card(name, named[name]) for name in named)]
        cards = self.with_errors(cards)
        right = {name: mark == RIGHT for name, mark in marks.items()}
        counts = [*marks.values()]
        summary = f"{counts.count(RIGHT)} of {len(marks)} functions right"
        for mark in (BORROWED, WRONG, WAITING, UNWRITTEN):
            summary += f", {counts.count(mark)} {mark}" * (mark in counts)
        summary += f", {counts.count(NOT_RUN)} not run because of an error" * (NOT_RUN in counts)
        unknown = not all(named.values())
        return Marks(all(right.values()), right, f"{summary}.", cards, findings, unknown, marks)

    def _is_borrowed(self, name: str) -> bool:
        used = [n for n in self.used_by(name) if n not in EXERCISES]
        values = [self.names[name], *(self.names.get(n) for n in used)]
        homes = [getattr(v, "__module__", getattr(v, "__name__", "")) for v in values]
        is_ours = any(str(home).partition(".")[0] == "puremlp" for home in [*homes, *used])
        return is_ours or parts.BORROWED in _source_of(self.names[name])

    @contextmanager
    def _helped(self, name: str) -> Iterator[Function]:
        """The function, while a right one stands in for each other that does not work."""
        order, own = [*EXERCISES], dict(self.names)

        def stand_in(other: str, right: Function) -> Function:
            def call(*arguments: Any, **named: Any) -> Any:
                if other not in self.waits_for[name]:
                    self.waits_for[name].append(other)
                in_order = [p for p in _parameters(other) if p in named]
                return right(*arguments, *map(named.pop, in_order), *named.values())

            return call

        stand_ins = {
            other: stand_in(other, exercise.right)
            for other, exercise in EXERCISES.items()
            if exercise.right and other != name and not self.works(other)
            if other in self.names or order.index(other) < order.index(name)
        }
        self.names.update(stand_ins)
        try:
            yield own[name]
        finally:
            self.names.clear()
            self.names.update(own)

    def _overview(self, marks: dict[str, str]) -> Card:
        """A line for each function of one lesson, or for each lesson of the whole file."""
        said = dict(marks)
        for name in (name for name in marks if marks[name] == WAITING):
            said[name] = f"waiting for {some(self.missing([name]))}"
        lessons = {k: v for k, v in parts.lessons().items() if v[0] in marks}
        is_noted = any(parts.BORROWED in _source_of(self.names.get(name)) for name in marks)
        words = OWN_IT if is_noted else ""
        if len(lessons) == 1:
            return Card("Your functions", words, [*said.items()])
        lines = []
        for lesson, names in lessons.items():
            rest = "; ".join(f"{name}: {said[name]}" for name in names if said[name] != RIGHT)
            alike = {marks[name] for name in names}
            lines.append(
                (lesson, alike.pop() if alike in ({RIGHT}, {UNWRITTEN}, {NOT_RUN}) else rest)
            )
        return Card("Your lessons", words, lines)

    def _card(self, name: str, mistakes: list[Mistake]) -> Card:
        arguments, (returned, _, printed), words, _ = self.failures[name]
        texts = ["Random(0)" if isinstance(each, Random) else shown(each) for each in arguments]
        lines: Lines = [("Given", f"{p} = {text}") for p, text in zip(_parameters(name), texts)]
        lines[1:] = [("", text) for _, text in lines[1:]]
        if right := EXERCISES[name].right:
            expected = right(*arguments)
            lines.append(("Expected", shown(expected)))
        if isinstance(returned, Crash):
            lines += returned.lines
        elif right:
            lines.append(("Yours", shorten(shown(returned), 4 * LONGEST, placeholder=" …")))
            if not mistakes:
                words += EQUAL_ROWS if with_equal_rows(returned) else _factor(returned, expected)
        lines += [("Printed", line[:LONGEST]) for line in printed.splitlines()[:20]]
        lines[:0] = [("Mistake", f"{mistake.name}: {mistake.what}") for mistake in mistakes]
        return Card(f"{name} ({parts.lesson_of(name).lower()})", words, lines)


def _first_failure(name: str, function: Function) -> Failure | None:
    right, trials, _, judge, _, form = EXERCISES[name]
    for arguments in trials:
        outcome = returned, after, _ = attempt(function, arguments)
        if isinstance(returned, Crash):
            return Failure(arguments, outcome, f"It failed with {returned.error}")
        if returned is None:
            return Failure(arguments, outcome, NO_RETURN)
        for parameter, now, before in zip(_parameters(name), after, arguments):
            if isinstance(before, list) and difference(now, before, UNCHANGED):
                words = f"Afterwards, {parameter} is {shown(now)}."
                return Failure(arguments, outcome, words, "changed-argument")
        words = judge(returned, *after) if judge else ""
        words = words or (difference(returned, right(*arguments), form=form) if right else "")
        if _are_numbers(returned):
            again = shown(attempt(function, arguments).returned)
            if again != shown(returned):
                words = f"Called again, it gave {again}."
                return Failure(arguments, outcome, words, "not-repeatable")
        if words:
            rows = with_equal_rows(returned)
            if rows and rows[0] is rows[1]:
                return Failure(arguments, outcome, words, "shared-rows")
            return Failure(arguments, outcome, words)
    return None


def _mistakes(name: str, function: Function, failure: Failure) -> list[Mistake]:
    """The known mistakes that give the function's very numbers."""
    _, trials, slips, _, as_gradients, _ = EXERCISES[name]
    if failure.mistake:
        return [MISTAKES[failure.mistake]]
    if name == "softmax" and failure.arguments in FAR_LOGITS:
        return [OVERFLOW]
    if isinstance(failure.outcome.returned, Crash):
        return []
    for mistake, slip in slips:
        answers = [[attempt(f, trial).returned for f in (function, slip)] for trial in trials]
        ran = [pair for pair in answers if not any(isinstance(each, Crash) for each in pair)]
        if answers[trials.index(failure.arguments)] in ran and not any(starmap(difference, ran)):
            return [MISTAKES[mistake]]
    if not as_gradients:
        return []

    def gradients(W1: Any, b1: Any, W2: Any, b2: Any, X: Any, Y: Any) -> Any:
        layers = [(W1, b1), (W2, b2)]
        return as_gradients(lambda *given: attempt(function, given).returned, layers, X, Y)

    found = check(gradients, "batch", "tanh", "softmax").findings
    return [*{finding.name: Mistake(finding.name, finding.what) for finding in found}.values()]


def _factor(returned: Any, expected: Any) -> str:
    """A sentence, if a wrong answer is a multiple of the right one. A class is no amount."""
    theirs, right = numbers(returned), numbers(expected)
    if isinstance(expected, int) or not _are_numbers(returned) or len(theirs) != len(right):
        return ""
    c = multiple(theirs, right)
    is_plain = len(right) > 1 or any(isclose(abs(c), n, rel_tol=CLOSE) for n in (0.5, 1, 2, 100))
    if not c or not is_plain or isclose(c, 1, rel_tol=CLOSE):
        return ""
    return " The sign is reversed." if isclose(c, -1) else f" It is {c:.4g} times the right answer."


def _are_numbers(value: Any) -> bool:
    return all(isinstance(n, int | float) and abs(n) < 1e300 for n in numbers(value))


@cache
def _parameters(name: str) -> list[str]:
    return parts.signatures(parts.starter())[name]


def _names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names_in(constant)


def _source_of(function: Any) -> str:
    try:
        return dedent(inspect.getsource(function))
    except (OSError, TypeError):  # a built-in function has none
        return ""


def is_stub(source: str) -> bool:
    """Whether this is a function with nothing in it but a docstring and `return None`."""
    try:
        (function,) = ast.parse(source).body
    except (SyntaxError, ValueError):
        return False
    return isinstance(function, ast.FunctionDef) and all(
        ast.unparse(line) in STUBS
        or (isinstance(line, ast.Expr) and isinstance(line.value, ast.Constant))
        for line in function.body
    )
