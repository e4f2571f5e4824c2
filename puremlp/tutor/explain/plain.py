"""An outline, set as plain text."""

import re
from collections.abc import Iterator
from textwrap import fill, indent

from ...text import printable
from .blocks import Block, Heading, Paragraph, Questions, Table
from .notation import Notation, write_name, write_value
from .recording import Phrase, Symbol
from .steps import Code, Group, Piece, Sentence, Step

REMARKS = {
    "agrees": "",
    "kink": ", at a kink",
    "unmeasurable": ", unreliable",
    "differs": ", WRONG",
}


class Text:
    """Plain text. The other formats change how each part is set, and keep the order."""

    notation = Notation.TEXT
    width = 88
    blank = "_" * 48

    def __init__(self, digits: int) -> None:
        self.digits = digits

    def document(self, blocks: list[Block]) -> str:
        return "\n\n".join(part for block in blocks for part in self.block(block))

    def block(self, block: Block) -> Iterator[str]:
        if isinstance(block, Heading):
            yield self.heading(*block)
        elif isinstance(block, Paragraph):
            yield self.paragraph(self.sentence(block.sentence))
        elif isinstance(block, Table):
            yield self.table([[self.sentence(cell) for cell in row] for row in block.rows])
        elif isinstance(block, Questions):
            yield self.introduction(block.title, self.sentence(block.purpose))
            yield self.equations(
                [(write_name(n, self.notation), [self.blank]) for n in block.names]
            )
        else:
            yield from self.group(block)

    def group(self, group: Group) -> Iterator[str]:
        source = ["Function ", Code(group.function_name), ", lesson ", Code(group.lesson)]
        purpose = [*group.purpose, group.note]
        yield self.introduction(group.title, self.sentence(purpose), self.sentence(source))
        steps = [self.sides(step) for step in group.steps]
        fits = [self.length(" = ".join(sides)) <= self.width - 4 for sides in steps]
        short = all(fits[1:])  # like steps are set alike; the first may be softmax's total
        yield self.equations(
            [
                (name, [" = ".join(rest)] if short and fit else rest)
                for (name, *rest), fit in zip(steps, fits)
            ]
        )

    def sides(self, step: Step) -> list[str]:
        """The sides of the step's equation, less any that only repeats the one before."""
        sides = list(dict.fromkeys(step.written(self.notation, self.digits).values()))
        if step.measurement:
            slope = write_value(step.measurement.slope, self.digits, self.notation)
            sides[-1] += self.aside("finite difference", slope, REMARKS[step.measurement.verdict])
        return sides

    def sentence(self, sentence: Sentence) -> str:
        return "".join(map(self.piece, [sentence] if isinstance(sentence, str) else sentence))

    def piece(self, piece: Piece) -> str:
        if isinstance(piece, str):
            return self.code(piece) if isinstance(piece, Code) else self.words(printable(piece))
        if isinstance(piece, Symbol | Phrase):
            return self.mathematics(write_name(piece, self.notation))
        return self.mathematics(write_value(piece, self.digits, self.notation))

    def lines(self, side: str, room: int) -> list[str]:
        """A long sum, broken before a plus sign."""
        first, *others = re.split(r" (?=\+ )(?![^{]*})", side)  # never inside LaTeX's braces
        lines = [first]
        for term in others:
            if self.length(f"{lines[-1]} {term}") > room:
                lines.append(term)
            else:
                lines[-1] += f" {term}"
        return lines

    def length(self, mathematics: str) -> int:
        return len(mathematics)

    def words(self, text: str) -> str:
        return text

    def code(self, text: str) -> str:
        return text

    def mathematics(self, text: str) -> str:
        return text

    def aside(self, label: str, value: str, remark: str) -> str:
        return f"   ({label} {value}{remark})"

    def heading(self, level: int, text: str) -> str:
        return text if level == 3 else f"{text}\n{'=-'[level - 1] * len(text)}"

    def paragraph(self, text: str) -> str:
        return _filled(text, self.width)

    def introduction(self, title: str, *lines: str) -> str:
        return "\n".join([title, *(indent(_filled(s, self.width - 2), "  ") for s in lines)])

    def table(self, rows: list[list[str]]) -> str:
        widths = [max(map(len, column)) for column in zip(*rows)]
        return "\n".join(
            "    " + "  ".join([first.ljust(widths[0]), *map(str.rjust, rest, widths[1:])])
            for first, *rest in rows
        )

    def equations(self, equations: list[tuple[str, list[str]]]) -> str:
        written = []
        for name, sides in equations:
            margin = "\n    " + " " * len(name)
            wrapped = [f"{margin}   ".join(self.lines(s, self.width - len(margin))) for s in sides]
            written.append(f"    {name} = " + f"{margin} = ".join(wrapped))
        return ("\n\n" if any("\n" in text for text in written) else "\n").join(written)


def _filled(text: str, width: int) -> str:
    return fill(text, width, break_long_words=False, break_on_hyphens=False)
