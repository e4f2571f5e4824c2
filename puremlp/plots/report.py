"""One web page that holds its pictures and needs nothing else."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from html import escape
from os import PathLike

from ..data.files import write_atomically
from ..text import printable
from .canvas import Picture

STYLE = """
:root { color-scheme: light dark; --page: #f4f6f8; --card: #fff; --edge: #dde2e8; color: #1f2328 }
@media (prefers-color-scheme: dark) {
  :root { --page: #0d1117; --card: #161b22; --edge: #30363d; color: #e6edf3 }
}
body { margin: 0; background: var(--page); font: 16px/1.5 system-ui, sans-serif }
main { max-width: 1180px; margin: auto; padding: 24px 16px; overflow-wrap: anywhere }
h1 { margin: 8px 0 20px; font-size: 28px; line-height: 1.2 }
dl { display: flex; flex-wrap: wrap; gap: 12px; margin: 0 0 16px }
dl div, figure, pre { background: var(--card); border: 1px solid var(--edge); border-radius: 10px }
dl div { flex: 1 1 auto; padding: 10px 18px }
dt, footer { font-size: 13px; opacity: .75 }
dd { margin: 0; font-size: 20px; font-weight: 600 }
section { display: grid; gap: 16px; grid-template-columns: minmax(0, 1fr) }
@media (min-width: 900px) { section { grid-template-columns: repeat(2, minmax(0, 1fr)) } }
figure { margin: 0; padding: 8px; text-align: center; break-inside: avoid }
pre { margin: 16px 0 0; padding: 16px 18px; overflow-x: auto; font-size: 13px }
footer { margin-top: 16px }
"""

PAGE = """<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>{title}</title>
<style>{style}</style>
</head>
<body>
<main>
<h1>{title}</h1>
<dl>{facts}</dl>
<section>
{figures}
</section>
{text}
<footer>Made with puremlp.</footer>
</main>
</body>
</html>
"""


@dataclass(frozen=True)
class Report:
    """A page with a title, a row of named `facts`, the pictures, and any plain `text`."""

    title: str
    pictures: Sequence[Picture]
    facts: Mapping[str, object] = field(default_factory=dict)
    text: str = ""

    @property
    def html(self) -> str:
        """The whole page."""
        facts = (
            f"<div><dt>{_safe(k)}</dt><dd>{_safe(v)}</dd></div>" for k, v in self.facts.items()
        )
        text = "\n".join(map(_safe, self.text.split("\n")))
        return PAGE.format(
            title=_safe(self.title),
            style=STYLE,
            facts="".join(facts),
            figures="\n".join(f"<figure>{picture.svg}</figure>" for picture in self.pictures),
            text=text and f"<pre>{text}</pre>",
        )

    def save(self, path: str | PathLike[str]) -> None:
        """Write the page as one HTML file."""
        write_atomically(path, self.html)


def _safe(value: object) -> str:
    return escape(printable(value))
