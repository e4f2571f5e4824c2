"""The student's file in the page: marking a part, training, and lending what is missing.

`texts` are the file's parts by name, in order, up to the one that the student is working on.
"""

import ast
import re
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.resources import files
from typing import Any

from puremlp import PuremlpError
from puremlp.tutor.cards import Card, as_html
from puremlp.tutor.check.source import Crash, call, loaded
from puremlp.tutor.course import parts
from puremlp.tutor.course.exercises import EXERCISES
from puremlp.tutor.course.marking import BORROWED, NOT_RUN, OWN_IT, Marker, is_stub

Texts = dict[str, str]

TRAINING = {
    "Training 1": {"XOR": "learn_xor", "Three classes": "learn_three_classes"},
    "Training 2": {"Digits": "learn_digits"},
}
TRAINING["Run"] = TRAINING["Training 1"] | TRAINING["Training 2"]


def check(texts: Texts) -> dict[str, Any]:
    """Mark the last part if it is a lesson, and else the whole file."""
    part = [*texts][-1]
    with _marker(texts) as marker:
        verdict = marker.verdict(parts.lessons().get(part, [*EXERCISES]))
        is_lesson = part in parts.lessons()
        cards = verdict.cards + _borrowed(marker, but=part) if is_lesson else verdict.cards
        works = all(map(marker.works, verdict.marks))
        return {
            "rich": as_html(verdict.summary, cards, works),
            "status": "Passed." if verdict.ok else "It works." if works else "Not yet.",
            "needs": _needs(marker, part) if is_lesson else {},
        }


def train(texts: Texts) -> dict[str, Any]:
    part = [*texts][-1]
    with _marker(texts) as marker:
        lacking = [(name, marker.marks[name]) for name in marker.missing(_goal(marker, part))]
        lacking += [
            (name, "missing") for name in TRAINING[part].values() if name not in marker.names
        ]
        if lacking:
            cards = marker.with_errors([Card("Training needs these first", "", lacking)])
            rich = as_html("Your file cannot train yet.", cards, False)
            return {"rich": rich, "status": "Not yet.", "needs": _needs(marker, part)}
        scores = []
        for task, name in TRAINING[part].items():
            if isinstance(score := call(marker.names[name]), Crash):
                rich = as_html("Training failed.", [Card(name, score.error, score.lines)], False)
                return {"rich": rich, "status": "Ended with an error."}
            scores.append(f"{task}: {score:.1%} right." if isinstance(score, float) else "")
        return {"rich": as_html(" ".join(scores), marker.with_errors(_borrowed(marker)), True)}


def lend(texts: Texts) -> dict[str, Any]:
    """The parts with all that the last one needs, and with what those functions need in turn."""
    texts, lent = dict(texts), dict[str, str]()
    while True:
        with _marker(texts, quiet=True) as marker:
            needs = {n: at for n, at in _needs(marker, [*texts][-1]).items() if n not in lent}
        if not needs:
            return {
                "texts": texts,
                "lent": {name: lent[name] for name in EXERCISES if name in lent},
            }
        for name, lesson in needs.items():
            texts[lesson] = _with_answer(texts[lesson], name)
        lent |= needs


def split(source: str) -> Texts:
    """The parts of a file that the student has brought."""
    source = source.replace("\r\n", "\n")
    found, wanted = parts.HEADING.findall(source), parts.split(parts.starter())
    for name in [*wanted, *found]:
        if (name in wanted) != (name in found):
            has = "has no" if name in wanted else "has an unknown"
            raise PuremlpError(f"It {has} line that begins “# ==== {name}” and ends “====”.")
    return dict.fromkeys(wanted, "") | parts.split(source)


@contextmanager
def _marker(texts: Texts, quiet: bool = False) -> Iterator[Marker]:
    """Lines are numbered as in their boxes. What earlier parts print as they load is not shown."""
    cells = [(f"my_network.py, {name.lower()}", text) for name, text in texts.items()]
    cells.insert(len(cells) - (not quiet), ("loud", "del print"))
    cells.insert(0, ("quiet", "def print(*values, **options): pass"))
    with loaded(dict(cells), "my_network.py") as (names, crashes):
        yield Marker("\n".join(texts.values()), names, crashes)


def _goal(marker: Marker, part: str) -> list[str]:
    """The functions that a lesson asks for, or that a training calls."""
    if part in parts.lessons():
        return parts.lessons()[part]
    used = [name for start in TRAINING[part].values() for name in marker.used_by(start)]
    return [name for name in used if name in EXERCISES]


def _needs(marker: Marker, part: str) -> dict[str, str]:
    """What can be lent, with its lesson. A part with a syntax error must be mended instead."""
    wanted = marker.missing([*_goal(marker, part), *marker.missing_outside()])
    missing = [name for name in wanted if marker.marks[name] != NOT_RUN]
    return {name: at for name in missing if (at := parts.lesson_of(name)) != part}


def _borrowed(marker: Marker, but: str = "") -> list[Card]:
    lines = [
        (lesson, ", ".join(borrowed))
        for lesson, names in parts.lessons().items()
        if lesson != but and (borrowed := [n for n in names if marker.marks[n] == BORROWED])
    ]
    words = f"These are not your own yet. You can go back and write them at any time. {OWN_IT}"
    return [Card("Borrowed", words, lines)] if lines else []


def _with_answer(text: str, name: str) -> str:
    """A part with the course's function in it. The student's own try stays, as comments."""
    stub, answer = _lines_of(name, parts.starter()), _lines_of(name, _answers())
    lent = [f"{stub[0]}  {parts.BORROWED}", *stub[1:-1], *answer[1:]]  # with the stub's docstring
    lines, place = text.split("\n"), _place_of(name, text)
    if place is None:
        lines += ["", "", *lent]
    elif is_stub("\n".join(lines[place])):
        lines[place] = lent
    else:
        lines[place] = ["# Your own try:", *(f"# {s}".rstrip() for s in lines[place]), *lent]
    if "math." in "".join(answer) and not re.search(r"^import math$", text, re.MULTILINE):
        lines.insert(0, "import math")
    return "\n".join(lines)


def _answers() -> str:
    return files(__package__).joinpath("answers.py").read_text(encoding="utf-8")


def _lines_of(name: str, source: str) -> list[str]:
    return source.split("\n")[_place_of(name, source) or slice(0)]


def _place_of(name: str, source: str) -> slice | None:
    """The lines of the last function of this name."""
    try:
        nodes = ast.parse(source).body
    except (SyntaxError, ValueError):
        return None
    for node in reversed(nodes):
        if isinstance(node, ast.FunctionDef) and node.name == name:
            first = min([node.lineno, *(each.lineno for each in node.decorator_list)])
            return slice(first - 1, node.end_lineno)
    return None
