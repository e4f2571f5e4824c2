"""The parts of a document, before it has a format."""

from typing import NamedTuple

from .recording import Name
from .steps import Group, Sentence


class Heading(NamedTuple):
    level: int
    text: str


class Paragraph(NamedTuple):
    sentence: Sentence


class Table(NamedTuple):
    """The first row is the header. A cell of nothing but words may be a plain string."""

    rows: list[list[Sentence]]


class Questions(NamedTuple):
    """A group with a blank in place of each step's working."""

    title: str
    purpose: Sentence
    names: list[Name]


Block = Heading | Paragraph | Table | Group | Questions
