"""An outline, set as plain text or Markdown for a screen, or as LaTeX or HTML for paper."""

import html
import re
from collections.abc import Iterator
from itertools import pairwise
from textwrap import fill, indent

from ...core.errors import one_of
from ...text import printable
from .. import lessons
from .outline import Block, Code, Detail, Diagram, Heading, Piece, Section, Sentence, Table, purpose
from .recording import DISPLAYED_LATEX, HTML, INLINE_LATEX, TEXT, Phrase, Symbol
from .working import Equation, Group

# For each verdict on a finite difference, its mark and what that means.
VERDICTS = {
    "agrees": ("", "Beside a gradient stands its finite difference: the slope measured by nudging "
               "that one number up and down, with no calculus."),
    "kink": (", at a kink", "At a kink, such as a ReLU has at 0, the loss has a corner, so the "
             "finite difference mixes two slopes. The gradient takes one side, and is not wrong."),
    "unmeasurable": (", unreliable", "Where it is unreliable, the numbers are so large, or the "
                     "loss so sharply curved, that a nudge cannot measure the slope."),
    "differs": (", WRONG", "One that differs for no good reason points to a wrong derivative."),
}  # fmt: skip


EXTRAS = ["functions", "lessons", "finite_differences"]  # what may stand beside the arithmetic


class Text:
    """Plain text. The other formats change how each part is set, and keep the order."""

    notation, width, on_paper = TEXT, 88, False

    def __init__(self, digits: int, **extras: bool) -> None:
        for name in extras:
            one_of("What to show or leave out", name, EXTRAS)
        self.digits, self.extras = digits, extras

    def wants(self, extra: str, detail: Detail = "working") -> bool:
        """Unless the caller has said, the extras go only with working that is read on a screen."""
        return self.extras.get(extra, detail == "working" and not self.on_paper)

    def document(self, blocks: list[Block]) -> str:
        return "\n\n".join(self.parts(blocks))

    def parts(self, blocks: list[Block]) -> Iterator[str]:
        for block in blocks:
            if isinstance(block, Section):
                yield from self.section(block)
            elif isinstance(block, Heading):
                yield self.heading(block)
            elif isinstance(block, Table):
                yield self.table([[*map(self.sentence, row)] for row in block.rows])
            elif isinstance(block, Diagram):
                yield from self.diagram(block)
            else:
                yield self.paragraph(self.sentence(block.sentence))

    def section(self, section: Section) -> Iterator[str]:
        yield self.heading(Heading(2, section.title))
        yield from map(self.paragraph, self.verdicts(section))
        for group in section.groups:
            about = [] if section.detail == "answers" else [self.sentence(purpose(group))]
            yield self.introduction(group.title, *about, *self.source(group, section.detail))
            lines = [self.sides(equation, section.detail) for equation in group.equations]
            if max(self.length(" = ".join(sides)) for sides in lines) <= self.width - 4:
                lines = [[name, " = ".join(rest)] for name, *rest in lines]
            yield self.equations(lines)

    def sides(self, equation: Equation, detail: Detail, formula: bool = True) -> list[str]:
        """The sides of the equation, less any that only repeats another."""
        name, *working, result = equation.written(self.notation, self.digits).values()
        if detail != "working":
            return [name, result if detail == "answers" else self.notation.name(Phrase("blank"))]
        sides = list(dict.fromkeys([name, *(working if formula else working[1:]), result]))
        if equation.measurement and self.shows(verdict := equation.measurement.verdict):
            slope = self.notation.value(equation.measurement.slope, self.digits)
            sides[-1] += self.aside("finite difference", slope, VERDICTS[verdict][0])
        return sides

    def shows(self, verdict: str) -> bool:
        return self.wants("finite_differences") or verdict == "differs"  # a fault is never hidden

    def verdicts(self, section: Section) -> list[str]:
        """What the section's finite differences and their marks mean."""
        measured = [equation.measurement for equation in section.equations]
        found = {m.verdict for m in measured if m and self.shows(m.verdict)}
        meanings = [meaning for key, (_, meaning) in VERDICTS.items() if key in {"agrees", *found}]
        return [" ".join(meanings)] if found and section.detail == "working" else []

    def source(self, group: Group, detail: Detail) -> list[str]:
        """The group's function and its lesson, as far as they are wanted."""
        function, lesson = self.code(group.function_name), self.lesson(group.lesson)
        parts = {"functions": f"Function: {function}.", "lessons": f"Lesson: {lesson}"}
        line = " ".join(part for extra, part in parts.items() if self.wants(extra, detail))
        return [self.small(line)] if line and detail != "answers" else []

    def sentence(self, sentence: Sentence) -> str:
        return "".join(map(self.piece, [sentence] if isinstance(sentence, str) else sentence))

    def piece(self, piece: Piece) -> str:
        if isinstance(piece, str):
            return self.code(piece) if isinstance(piece, Code) else self.words(printable(piece))
        if isinstance(piece, Symbol | Phrase):
            return self.mathematics(self.notation.name(piece))
        return self.mathematics(self.notation.value(piece, self.digits))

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

    def small(self, text: str) -> str:
        return text

    def lesson(self, lesson: str) -> str:
        return lessons.in_words(lesson)

    def aside(self, label: str, value: str, mark: str) -> str:
        return f"   ({label} {value}{mark})"

    def heading(self, heading: Heading) -> str:
        return f"{heading.text}\n{'=-'[heading.level - 1] * len(heading.text)}"

    def paragraph(self, text: str) -> str:
        return fill(text, self.width - 2, break_long_words=False, break_on_hyphens=False)

    def introduction(self, title: str, *lines: str) -> str:
        return "\n".join([title, *(indent(self.paragraph(line), "  ") for line in lines)])

    def diagram(self, diagram: Diagram) -> Iterator[str]:
        return iter(())

    def table(self, rows: list[list[str]]) -> str:
        widths = [max(map(len, column)) for column in zip(*rows)]
        return "\n".join(
            "    " + "  ".join([first.ljust(widths[0]), *map(str.rjust, rest, widths[1:])])
            for first, *rest in rows
        )

    def equations(self, equations: list[list[str]]) -> str:
        written = []
        for name, *sides in equations:
            margin = "\n    " + " " * len(name)
            wrapped = [f"{margin}   ".join(self.lines(s, self.width - len(margin))) for s in sides]
            written.append(f"    {name} = " + f"{margin} = ".join(wrapped))
        return ("\n\n" if any("\n" in text for text in written) else "\n").join(written)


class LatexMathematics(Text):
    """What Markdown and LaTeX share."""

    def length(self, mathematics: str) -> int:
        """Roughly how many digits would take the same room."""
        bare = re.sub(r"\^{\[\d+\]}|\\text|\\mathrm|[{}_^ ]", "", mathematics)
        return len(re.sub(r"\\[a-z]+|[=+-]", "xx", bare))

    def mathematics(self, text: str) -> str:
        return f"${text}$"

    def aside(self, label: str, value: str, mark: str) -> str:
        return rf" \quad (\text{{{label} }} {{{value}}}" + (rf"\text{{{mark}}})" if mark else ")")


class Markdown(LatexMathematics):
    """With mathematics between dollar signs, as GitHub, Jupyter and MkDocs read it."""

    notation, width = DISPLAYED_LATEX, 64
    escapes = {ord(c): f"\\{c}" for c in "`*_"} | {ord(c): f"&#{ord(c)};" for c in "\\[]<>&$|~"}

    def piece(self, piece: Piece) -> str:
        if isinstance(piece, float):  # as text, since "($0.5$" is not mathematics everywhere
            return TEXT.value(piece, self.digits)
        return super().piece(piece)

    def words(self, text: str) -> str:
        return text.translate(self.escapes)

    def code(self, text: str) -> str:
        return f"`{text}`"

    def lesson(self, lesson: str) -> str:
        title, address = self.words(lessons.title(lesson)), lessons.address(lesson)
        return f"[{title}]({address})" if address else title

    def heading(self, heading: Heading) -> str:
        return f"{'#' * heading.level} {heading.text}"

    def paragraph(self, text: str) -> str:
        return text

    def introduction(self, title: str, *lines: str) -> str:
        return "\n\n".join([f"### {title}", *lines])

    def table(self, rows: list[list[str]]) -> str:
        rule = [":--", *["--:"] * (len(rows[0]) - 1)]
        return "\n".join(f"| {' | '.join(row)} |" for row in [rows[0], rule, *rows[1:]])

    def equations(self, equations: list[list[str]]) -> str:
        rows = []
        for name, *sides in equations:
            room = self.width - 4 - self.length(name)
            wrapped = [" \\\\\n&\\qquad ".join(self.lines(side, room)) for side in sides]
            rows.append(f"{name} &= " + " \\\\\n&= ".join(wrapped))
        return "$$\n\\begin{aligned}\n" + " \\\\[1ex]\n".join(rows) + "\n\\end{aligned}\n$$"


class Grid(Text):
    """Each group's title in the margin, and its equations in as many columns as fit beside it."""

    on_paper = True
    radius, pitch, gap, widest = 10, 23, 52, 480  # of a diagram, in points

    def section(self, section: Section) -> Iterator[str]:
        title, groups, detail = section
        if detail == "answers":  # a few lines for a whole section
            groups = [groups[0]._replace(title=title, equations=section.equations)]
        else:
            purposes = dict.fromkeys(self.sentence(purpose(group)) for group in groups)
            yield self.heading(Heading(2, title))
            yield self.paragraph(" ".join([*purposes, *self.verdicts(section)]))
        for group in groups:
            cells = [self.sides(e, detail, formula=not self.on_paper) for e in group.equations]
            above = self.source(group, detail)
            if self.on_paper and detail == "working":  # there, the first formula stands for all
                above.append(self.cell(self.sides(group.equations[0], detail)))
                del cells[0]
            if detail == "blanks":
                across = 3 if len(cells) > 8 else min(2, len(cells))
                room = self.width / (across + 0.5)
                yield self.grid(group.title, above, [self.blank(name) for name, _ in cells], room)
            else:
                room = max((self.length(" = ".join(sides)) + 1 for sides in cells), default=1)
                yield self.grid(group.title, above, [*map(self.cell, cells)], room)

    def diagram(self, diagram: Diagram) -> Iterator[str]:
        columns, r = diagram.columns, self.radius
        gap, height = (
            min(self.gap, self.widest // len(columns)),
            self.pitch * max(map(len, columns)),
        )
        places = [
            {
                (r + gap * k, (height + self.pitch * (2 * j + 1 - len(column))) // 2): unit
                for j, unit in enumerate(column)
            }
            for k, column in enumerate(columns)
        ]
        edges = [
            (x + r, y, x_next - r, y_next)
            for column, following in pairwise(places)
            for (x, y), unit in column.items()
            for (x_next, y_next), unit_next in following.items()
            if unit and unit_next
        ]
        units = {place: unit for column in places for place, unit in column.items()}
        yield self.drawing(2 * r + gap * (len(columns) - 1), height, edges, units)

    def cell(self, sides: list[str]) -> str:
        raise NotImplementedError

    def blank(self, name: str) -> str:
        raise NotImplementedError

    def grid(self, title: str, above: list[str], cells: list[str], room: float) -> str:
        """`above` are whole lines. Each of the `cells` needs the `room` of so many digits."""
        raise NotImplementedError

    def drawing(self, width: int, height: int, edges: "Edges", units: "Units") -> str:
        raise NotImplementedError


Edges = list[tuple[int, int, int, int]]
Units = dict[tuple[int, int], Symbol | None]  # by their centres, measured from the top left


class Latex(LatexMathematics, Grid):
    """A whole A4 document, which the smallest TeX Live can compile."""

    notation, width = INLINE_LATEX, 114
    escapes = {ord(c): f"\\{c}" for c in "#$%&_{}"} | {
        ord(c): rf"\texttt{{\symbol{{{ord(c)}}}}}" for c in '\\^~<>|"'
    }
    preamble = r"""\documentclass[a4paper]{article} % puremlp explain
\usepackage[margin=13mm]{geometry}
\usepackage{amsmath,longtable}
\pagestyle{empty}
\raggedright
\setlength{\parskip}{1pt}
\medmuskip=2mu minus 2mu \thickmuskip=3mu minus 1mu \tabcolsep=4pt
\setlength{\LTpre}{2pt}
\setlength{\LTpost}{0pt}
"""

    def document(self, blocks: list[Block]) -> str:
        body = "\n".join(self.parts(blocks))
        links = "\\usepackage[hidelinks]{hyperref}\n" if "\\href" in body else ""
        return f"{self.preamble}{links}\\begin{{document}}\n\\small\n{body}\n\\end{{document}}"

    def words(self, text: str) -> str:
        return text.translate(self.escapes)

    def code(self, text: str) -> str:
        return rf"\texttt{{{self.words(text)}}}"

    def lesson(self, lesson: str) -> str:
        title, address = self.words(lessons.title(lesson)), lessons.address(lesson)
        address = address.replace("#", r"\#").replace("%", r"\%")
        return rf"\href{{{address}}}{{{title}}}" if address else title

    def heading(self, heading: Heading) -> str:
        space = r"\newpage" if heading.new_page else r"\par\addvspace{5pt}\penalty-200"
        size = r"\Large" if heading.level == 1 else r"\normalsize"
        return rf"{space} {{{size}\bfseries {heading.text}\par}}\nopagebreak"

    def paragraph(self, text: str) -> str:
        return rf"\par {text}\par\nopagebreak[2]"

    def table(self, rows: list[list[str]]) -> str:
        header, *body = [" & ".join(row) + r" \\" for row in rows]
        kind = "longtable" if len(rows) > 20 else "tabular"  # only short ones can sit side by side
        begin = rf"\begin{{{kind}}}{{l{'r' * (len(rows[0]) - 1)}}}"
        return "\n".join(
            [begin, rf"{header} \hline\rule{{0pt}}{{1.25em}}%", *body, rf"\end{{{kind}}}\quad"]
        )

    def cell(self, sides: list[str]) -> str:
        return rf"\hangindent=2em ${' = '.join(sides)}$"

    def blank(self, name: str) -> str:
        return rf"\rule{{0pt}}{{15pt}}${name} =$ \hrulefill\mbox{{}}"

    def grid(self, title: str, above: list[str], cells: list[str], room: float) -> str:
        count = max(1, min(4, int(self.width / (room + 3))))
        across = rf"p{{\dimexpr.84\linewidth/{count}-6pt}}@{{\hspace{{6pt}}}}"
        whole = rf"\multicolumn{{{count}}}{{@{{}}p{{.83\linewidth}}@{{}}}}"
        rows = [rf"{whole}{{\raggedright {line}}}" for line in above]
        for start in range(0, len(cells), count):
            rows.append(" & ".join(rf"\raggedright {cell}" for cell in cells[start:][:count]))
        begin = rf"\begin{{longtable}}[l]{{@{{}}p{{.16\linewidth}}@{{}}*{{{count}}}{{{across}}}}}"
        lines = [rf"& {row} \tabularnewline[1.5pt]" for row in rows]
        return "\n".join(
            [begin, rf"\raggedright\footnotesize\itshape {title}", *lines, r"\end{longtable}"]
        )

    def drawing(self, width: int, height: int, edges: Edges, units: Units) -> str:
        parts = [
            rf"\qbezier({x},{height - y})({(x + u) / 2},{height - (y + v) / 2})({u},{height - v})"
            for x, y, u, v in edges
        ]
        for (x, y), unit in units.items():
            name = self.notation.name(unit) if unit else r"\vdots"
            circle = rf"\circle{{{2 * self.radius}}}" if unit else ""
            parts.append(rf"\put({x},{height - y}){{{circle}\makebox(0,0){{${name}$}}}}")
        begin = rf"\parbox{{{width}pt}}{{\footnotesize\begin{{picture}}({width},{height})"
        return "\n".join([begin, *parts, r"\end{picture}}\qquad"])


class Notebook(Grid):
    """HTML that needs no script and no style sheet, and takes the colours of the page around it."""

    notation, width, on_paper = HTML, 100, False

    def document(self, blocks: list[Block]) -> str:
        return '<div style="padding:0 .5em">\n' + "\n".join(self.parts(blocks)) + "\n</div>"

    def length(self, mathematics: str) -> int:
        """Roughly how many digits would take the same room."""
        text = re.sub("<.*?>", "", mathematics)
        return round(len(text) - sum(map(text.count, " .,()[]")) / 2)

    def words(self, text: str) -> str:
        return html.escape(text, quote=False).replace("$", "<span>$</span>")  # or MathJax sees it

    def code(self, text: str) -> str:
        return f"<code>{self.words(text)}</code>"

    def lesson(self, lesson: str) -> str:
        title, address = self.words(lessons.title(lesson)), lessons.address(lesson)
        return f'<a href="{address}">{title}</a>' if address else title

    def aside(self, label: str, value: str, mark: str) -> str:
        return " " + self.small(f"&#160;({label} {value}{mark})")

    def small(self, text: str) -> str:
        return f'<span style="opacity:.75;font-size:.85em">{text}</span>'

    def heading(self, heading: Heading) -> str:
        level, text, new_page = heading
        style = f"font-weight:bold;font-size:{1.9 - 0.4 * level:.1f}em;margin:.5em 0 .1em"
        style += ";break-after:avoid" + ";break-before:page" * new_page
        return f'<div role="heading" aria-level="{level + 2}" style="{style}">{text}</div>'

    def paragraph(self, text: str) -> str:
        return f'<p style="margin:.2em 0;break-after:avoid">{text}</p>'

    def table(self, rows: list[list[str]]) -> str:
        cells = [
            "".join(f'<{tag} style="text-align:right;padding:.05em .5em">{c}</{tag}>' for c in row)
            for tag, row in zip(["th"] + ["td"] * len(rows), rows)
        ]
        return _beside_others(f"<table>{''.join(f'<tr>{row}</tr>' for row in cells)}</table>")

    def cell(self, sides: list[str]) -> str:
        """A long equation breaks before an equals sign if it can."""
        name, *rest = sides
        style = "display:inline-block;vertical-align:top"
        wrapped = " ".join(f'<span style="{style}">= {side}</span>' for side in rest)
        return f'<span style="white-space:nowrap">{name}&#160;</span><span>{wrapped}</span>'

    def blank(self, name: str) -> str:
        line = '<span style="flex:1;height:1.7em;border-bottom:1px solid #888"></span>'
        return f'<span style="align-self:end">{name} =&#160;</span>{line}'

    def grid(self, title: str, above: list[str], cells: list[str], room: float) -> str:
        style = "display:flex;break-inside:avoid"
        lines = [f'<div style="{style};grid-column:1/-1">{c}</div>' for c in above]
        lines += [f'<div style="{style}">{cell}</div>' for cell in cells]
        gap = 0.2 if self.on_paper else 0.7
        columns = f"repeat(auto-fill,minmax(min(100%,max(22%,{room:.0f}ch)),1fr))"
        return (
            f'<div style="display:flex;flex-wrap:wrap;align-items:baseline;margin:{gap}em 0">'
            f'<div style="width:10.5em;margin-right:.4em;font-size:.9em"><i>{title}</i></div>'
            f'<div style="flex:30em;display:grid;gap:.15em .8em;grid-template-columns:{columns}">'
            f"{''.join(lines)}</div></div>"
        )

    def drawing(self, width: int, height: int, edges: Edges, units: Units) -> str:
        lines = "".join("M{} {}L{} {}".format(*edge) for edge in edges)
        circles = [
            f'<circle cx="{x}" cy="{y}" r="{self.radius}"/>' for x, y in units if units[x, y]
        ]
        labels = [
            f'<text x="{x}" y="{y + 2}">{_svg_name(unit)}</text>' for (x, y), unit in units.items()
        ]
        return _beside_others(
            f'<svg viewBox="-1 0 {width + 2} {height}" aria-label="The network" role="img" '
            f'style="width:{width / 9:.1f}em;max-width:100%"><g fill="none" stroke="currentColor" '
            f'stroke-width=".5"><path d="{lines}"/>{"".join(circles)}</g><g fill="currentColor" '
            f'font-size="8" text-anchor="middle">{"".join(labels)}</g></svg>'
        )


class Html(Notebook):
    """A whole page, to open in a browser and print on A4."""

    on_paper = True
    preamble = """<!DOCTYPE html><!-- puremlp explain -->
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>Backpropagation</title>
<style>
@page { size: A4; margin: 11mm 13mm }
body { font: 11pt/1.2 "Times New Roman", serif; font-size-adjust: ch-width 0.5 }
body { max-width: 57em; margin: auto }
sup, sub { line-height: 0; font-size: 70% }
sup:has(+ sub) { position: absolute; line-height: 1; margin-top: -.1em }
sup + sub { padding-right: .7em }
table { border-collapse: collapse }
th { border-bottom: 1px solid; font-weight: normal }
@media print { body { font-size: 9.2pt } }
</style>"""

    def document(self, blocks: list[Block]) -> str:
        return "\n".join([self.preamble, *self.parts(blocks), "</html>"])


def _beside_others(figure: str) -> str:
    style = "display:inline-block;vertical-align:middle;max-width:100%;overflow-x:auto"
    return f'<div style="{style};margin:.3em 1.5em .3em 0">{figure}</div>'


def _svg_name(unit: Symbol | None) -> str:
    if unit is None:
        return "⋮"
    letter, layer, (index,) = unit
    name = f'<tspan font-style="italic">{letter}</tspan><tspan dy="2" font-size="6">{index}</tspan>'
    return name + (f'<tspan dx="-3" dy="-6" font-size="6">[{layer}]</tspan>' if layer else "")
