"""An outline, set as HTML."""

import html
import re

from .blocks import Block
from .notation import Notation
from .plain import Text


class Html(Text):
    """For a notebook. It needs no script and no style sheet, and takes the page's colours."""

    notation = Notation.HTML

    def document(self, blocks: list[Block]) -> str:
        style = "border-left:3px solid #8886;padding-left:1em"
        return f'<div style="{style}">\n{super().document(blocks)}\n</div>'

    def length(self, mathematics: str) -> int:
        return len(re.sub("<.*?>", "", mathematics))

    def words(self, text: str) -> str:
        return html.escape(text, quote=False).replace("$", "<span>$</span>")  # or MathJax sees it

    def code(self, text: str) -> str:
        return f"<code>{self.words(text)}</code>"

    def aside(self, label: str, value: str, remark: str) -> str:
        return f' &emsp;<span style="opacity:.75">({label} {value}{remark})</span>'

    def heading(self, level: int, text: str) -> str:
        style = f"font-weight:bold;font-size:{1.6 - level / 5:.1f}em;margin:1em 0 .3em"
        return f'<div role="heading" aria-level="{level + 2}" style="{style}">{text}</div>'

    def paragraph(self, text: str) -> str:
        return f'<p style="margin:.4em 0">{text}</p>'

    def introduction(self, title: str, *lines: str) -> str:
        return self.heading(3, title) + self.paragraph("<br>".join(lines))

    def table(self, rows: list[list[str]]) -> str:
        cells = [
            "".join(f'<{tag} style="text-align:right;padding:.2em .7em">{c}</{tag}>' for c in row)
            for tag, row in zip(["th"] + ["td"] * len(rows), rows)
        ]
        table = "".join(f"<tr>{row}</tr>" for row in cells)
        return f'<div style="overflow-x:auto;margin:.6em 0"><table>{table}</table></div>'

    def equations(self, equations: list[tuple[str, list[str]]]) -> str:
        rows = "\n".join(
            f"<div>{name}</div><div>{''.join(f'<div>= {side}</div>' for side in sides)}</div>"
            for name, sides in equations
        )
        style = "display:grid;grid-template-columns:max-content 1fr;gap:.5em .4em;margin:.6em 1em"
        return f'<div style="{style};align-items:baseline">\n{rows}\n</div>'
