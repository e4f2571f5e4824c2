"""Run a page's examples, and lay each one out above its real output."""

import html
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from . import sliders
from .fences import Fence
from .highlight import highlight
from .runner import Result, files_in, run

DESKTOP_ONLY = (
    '<div class="example-name">This starts other programs, so it runs only on your own computer.'
    "</div>"
)

started: list[str] = []  # grows whenever a process starts
sys.addaudithook(lambda event, _: started.append(event) if event == "subprocess.Popen" else None)


class Examples:
    """One page's examples, which share a namespace and a folder."""

    def __init__(self, folder: Path, complain: Callable[[str], None]) -> None:
        self.folder, self.complain = folder, complain
        self.namespace: dict[str, Any] = {}
        self.count = 0

    def render(self, fence: Fence) -> str | None:
        """Run the block and return its HTML, or None if it is only to be read."""
        if "file" in fence.options:
            return self._file(fence)
        if fence.language == "python":
            is_aside = fence.options.keys() & {"figure", "check"}
            return self._aside(fence) if is_aside else self._example(fence.body, fence)
        if fence.language == "console":
            return self._console(fence)
        return None

    def _file(self, fence: Fence) -> str:
        (self.folder / fence.options["file"]).write_text(fence.body, encoding="utf-8")
        name = html.escape(fence.options["file"])
        return (
            f'<div class="example-file" data-file="{name}"{_hidden(fence)}>'
            f'<div class="example-name">{name}</div>{highlight(fence.body, fence.language)}</div>'
        )

    def _example(self, source: str, fence: Fence) -> str:
        """The box's attributes are for assets/live/notebook.js."""
        self.count += 1
        files, processes = files_in(self.folder), len(started)
        result = self._run(source, f"<example {self.count}>", fence)
        only_prints = fence.language == "console" and files == files_in(self.folder)
        flags = " data-fails" * ("fails" in fence.options) + " data-only-prints" * only_prints
        live, note = f' data-example="{self.count}"{flags}', ""
        if len(started) > processes:
            live, note = "", DESKTOP_ONLY
        return (
            f'<div class="example" id="example-{self.count}"{live}>'
            f'<div class="example-source"{_hidden(fence)}>{highlight(source, fence.language)}</div>'
            f"{note}{_output(result, fence)}</div>"
        )

    def _aside(self, fence: Fence) -> str:
        """A figure or a check. Later blocks do not see its names."""
        controls = sliders.parse(fence.options.get("sliders", ""), self.complain)
        settings = "".join(f"{slider.name} = {slider.literal}\n" for slider in controls)
        names = dict(self.namespace)
        result = self._run(settings + fence.body, "<figure>", fence)
        self.namespace.clear()
        self.namespace.update(names)
        if "check" in fence.options:
            return ""
        body = f'<div class="figure-output">{result.as_html()}</div>'
        if controls:
            body += (
                f'<div class="sliders" data-sliders="{html.escape(fence.body)}">'
                f"{''.join(slider.as_html() for slider in controls)}</div>"
            ).replace("\n", "&#10;")
        if caption := html.escape(fence.options["figure"]):
            body += f"<figcaption>{caption}</figcaption>"
        return f'<figure class="figure" data-search-exclude>{body}</figure>'

    def _run(self, source: str, name: str, fence: Fence) -> Result:
        result = run(source, self.namespace, name, folder=self.folder)
        if result.error and "fails" not in fence.options:
            self.complain(f"This example failed:\n{source}\n{result.text}{result.error}")
        if not result.error and "fails" in fence.options:
            self.complain(f"This example is marked `fails`, but it ran:\n{source}")
        return result

    def _console(self, fence: Fence) -> str:
        lines = fence.body.replace("\\\n", "\0").strip().splitlines()
        return "".join(self._command(line.replace("\0", "\\\n"), fence) for line in lines if line)

    def _command(self, line: str, fence: Fence) -> str:
        if line.split()[:2] != ["$", "puremlp"]:
            self.complain(f"A console block holds only `$ puremlp ...` lines, not: {line}")
            return highlight(line, "console")
        return self._example(line, fence)


def _hidden(fence: Fence) -> str:
    return " hidden" if "hidden" in fence.options else ""


def _output(result: Result, fence: Fence) -> str:
    lines = result.text.splitlines()
    most = int(fence.options.get("lines", len(lines)))
    if len(lines) > most:
        result = result._replace(text="\n".join([*lines[:most], "…"]))
    return f'<div class="example-output" data-search-exclude>{result.as_html()}</div>'
