"""Find the fenced blocks of a Markdown page."""

import re
import shlex
from collections.abc import Callable
from textwrap import dedent, indent
from typing import NamedTuple

FENCE = re.compile(
    r"^(?P<indent> *)(?P<ticks>`{3,})(?P<language>\w*)(?P<options>[^`\n]*)\n"
    r"(?P<body>.*?)^(?P=indent)(?P=ticks) *$",
    re.MULTILINE | re.DOTALL,
)


class Fence(NamedTuple):
    """A block. Its options are the words after the language, each `name` or `name=value`."""

    language: str
    options: dict[str, str]
    body: str


def parse(match: re.Match[str]) -> Fence:
    words = (word.partition("=") for word in shlex.split(match["options"]))
    options = {name: value for name, _, value in words}
    return Fence(match["language"], options, dedent(match["body"]))


def replace(page: str, rewrite: Callable[[Fence], str | None]) -> str:
    """The page with each block rewritten, in order. None leaves a block as it is."""

    def one(match: re.Match[str]) -> str:
        new = rewrite(parse(match))
        return match[0] if new is None else indent(f"\n{new}\n", match["indent"])

    return FENCE.sub(one, page)
