"""The student's file, which is made of parts: one for each lesson, and a few that are given."""

import re
from collections.abc import Sequence
from functools import cache
from importlib.resources import files

HEADING = re.compile(r"^# ==== ((?:Lesson|Training) \d+|Run)\b.*====[ \t]*$", re.MULTILINE)
BORROWED = "# borrowed from the course"  # stands on a function's `def` line


@cache
def starter() -> str:
    """The whole file, with every function still to write."""
    return files(__package__).joinpath("starter.txt").read_text(encoding="utf-8")


def split(source: str) -> dict[str, str]:
    """Each part by its name, such as "Lesson 3". What precedes all headings is lesson 1."""
    pieces = ["Lesson 1", *HEADING.split(source)]
    parts: dict[str, str] = {}
    for name, text in zip(pieces[::2], pieces[1::2]):
        if text.strip():
            parts[name] = "\n\n\n".join(filter(None, [parts.get(name), text.strip("\n")]))
    return parts


def signatures(source: str) -> dict[str, list[str]]:
    """Each function's name and parameters, even if the source does not run."""
    found = re.findall(r"^def\s+(\w+)(.*)", source, re.MULTILINE)
    return {name: re.findall(r"[(,] *(\w+)", rest) for name, rest in found}


@cache
def lessons() -> dict[str, list[str]]:
    """The functions that each lesson asks for."""
    parts = split(starter()).items()
    return {part: [*signatures(text)] for part, text in parts if part.startswith("Lesson")}


def lesson_of(function: str) -> str:
    return next(lesson for lesson, functions in lessons().items() if function in functions)


def is_course(source: str | Sequence[str]) -> bool:
    """Whether a file, or a notebook's cells, is this file and not one with a `gradients`."""
    text = source if isinstance(source, str) else "\n".join(source)
    names = signatures(text)
    return bool(HEADING.search(text)) or ("neuron" in names and "gradients" not in names)


def cells(source: str, filename: str) -> dict[str, str]:
    """The parts, to run apart so that a syntax error spoils only one. Lines keep their numbers."""
    starts = [0, *(heading.start() for heading in HEADING.finditer(source))]
    return {
        f"{filename} ({n})": "\n" * source.count("\n", 0, start) + source[start:end]
        for n, (start, end) in enumerate(zip(starts, [*starts[1:], len(source)]))
    }
