"""An outline, set as LaTeX, or as Markdown with LaTeX for its mathematics."""

import re

from .blocks import Block
from .notation import Notation, write_value
from .plain import Text
from .steps import Piece

_LATEX_ESCAPES = {ord(c): f"\\{c}" for c in "#$%&_{}"} | {
    ord(c): rf"\texttt{{\symbol{{{ord(c)}}}}}" for c in '\\^~<>|"'
}
_MARKDOWN_ESCAPES = {ord(c): f"\\{c}" for c in "`*_"} | {
    ord(c): f"&#{ord(c)};" for c in "\\[]<>&$|~"
}


class Latex(Text):
    """A whole document. Its body needs only the packages amsmath and longtable."""

    notation = Notation.LATEX
    width = 76
    blank = r"\underline{\hspace{24em}}"
    line_break = r"\\*"  # which keeps a step on one page
    preamble = (
        r"\documentclass{article}",
        r"\usepackage[margin=2cm]{geometry}",
        r"\usepackage{amsmath,longtable}",
        r"\allowdisplaybreaks",
        r"\raggedright",
        r"\setlength{\parskip}{0.5em}",
    )

    def document(self, blocks: list[Block]) -> str:
        body = super().document(blocks).replace("\n\n\\begin{align*}", "\n\\begin{align*}")
        return "\n".join([*self.preamble, r"\begin{document}", "", body, "", r"\end{document}"])

    def length(self, mathematics: str) -> int:
        """Roughly how many digits would take the same room."""
        return len(re.sub(r"\\[a-z]+", "xx", re.sub(r"\^{\[\d+\]}|[{}_^ ]", "", mathematics)))

    def words(self, text: str) -> str:
        return text.translate(_LATEX_ESCAPES)

    def code(self, text: str) -> str:
        return rf"\texttt{{{self.words(text)}}}"

    def mathematics(self, text: str) -> str:
        return f"${text}$"

    def aside(self, label: str, value: str, remark: str) -> str:
        return rf" \quad (\text{{{label} }} {{{value}}}" + (
            rf"\text{{{remark}}})" if remark else ")"
        )

    def heading(self, level: int, text: str) -> str:
        return rf"\{'sub' * (level - 1)}section*{{{self.words(text)}}}"

    def paragraph(self, text: str) -> str:
        return text

    def introduction(self, title: str, *lines: str) -> str:
        return f"{self.heading(3, title)}\n" + "\\\\*\n".join(lines)

    def table(self, rows: list[list[str]]) -> str:
        header, *body = [" & ".join(row) + r" \\" for row in rows]
        begin = rf"{{\small\begin{{longtable}}{{l{'r' * (len(rows[0]) - 1)}}}"
        return "\n".join([begin, header + r" \hline", *body, r"\end{longtable}}"])

    def equations(self, equations: list[tuple[str, list[str]]]) -> str:
        return f"\\begin{{align*}}\n{self.aligned(equations)}\n\\end{{align*}}"

    def aligned(self, equations: list[tuple[str, list[str]]]) -> str:
        rows = []
        for name, sides in equations:
            room = self.width - 4 - self.length(name)
            wrapped = [" \\\\\n&\\qquad ".join(self.lines(side, room)) for side in sides]
            rows.append(f"{name} &= " + f" {self.line_break}\n&= ".join(wrapped))
        return " \\\\[1ex]\n".join(rows)


class Markdown(Latex):
    """With mathematics between dollar signs, as GitHub, Jupyter and MkDocs read it."""

    width = 64
    line_break = r"\\"

    def document(self, blocks: list[Block]) -> str:
        return Text.document(self, blocks)

    def piece(self, piece: Piece) -> str:
        if isinstance(piece, float):  # as text, since "($0.5$" is not mathematics everywhere
            return write_value(piece, self.digits, Notation.TEXT)
        return super().piece(piece)

    def words(self, text: str) -> str:
        return text.translate(_MARKDOWN_ESCAPES)

    def code(self, text: str) -> str:
        return f"`{text}`"

    def heading(self, level: int, text: str) -> str:
        return f"{'#' * level} {text}"

    def introduction(self, title: str, *lines: str) -> str:
        return "\n\n".join([self.heading(3, title), *lines])

    def table(self, rows: list[list[str]]) -> str:
        rule = [":--", *["--:"] * (len(rows[0]) - 1)]
        return "\n".join(f"| {' | '.join(row)} |" for row in [rows[0], rule, *rows[1:]])

    def equations(self, equations: list[tuple[str, list[str]]]) -> str:
        return f"$$\n\\begin{{aligned}}\n{self.aligned(equations)}\n\\end{{aligned}}\n$$"
