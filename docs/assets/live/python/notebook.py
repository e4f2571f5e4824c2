"""A page's examples, run one at a time as the cells of a notebook are."""

import io
import shlex
from collections.abc import Callable
from contextlib import chdir
from pathlib import Path
from typing import Any

from docs.tooling.runner import run

MOST_PRINTED = 40_000  # characters from one run
CUT = "\n… The rest of the output is not shown.\n"
COMMAND = "from puremlp.cli.main import main\nstatus = main(words)"

Show = Callable[[str], object]


class Stream(io.StringIO):
    """Passes text on as it is printed, up to a limit, and keeps none of it."""

    def __init__(self, show: Show) -> None:
        super().__init__()
        self.show, self.room = show, MOST_PRINTED

    def write(self, text: str) -> int:
        if text and self.room >= 0:
            self.show(text[: self.room] + (CUT if len(text) > self.room else ""))
            self.room -= len(text)
        return len(text)


class Notebook:
    """Each example starts with the names that the examples above it left, and no later ones."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.namespace: dict[str, Any] = {}
        self.done: list[tuple[str, dict[str, Any]]] = []  # each source, and the names it left

    def run(self, sources: list[str], files: dict[str, str], show: Show) -> dict[str, str]:
        """Run the last of `sources`, after those above it that have not run. Those stay silent."""
        *above, source = sources
        while [text for text, _ in self.done] != above[: len(self.done)]:
            self.done.pop()
        self.namespace.clear()  # not replaced: functions hold it as their globals
        self.namespace.update(self.done[-1][1] if self.done else {})
        with chdir(self.folder):
            for name, text in files.items():
                Path(name).write_text(text, encoding="utf-8")
            for earlier in above[len(self.done) :]:
                self._run_next(earlier, lambda text: None)
            return self._run_next(source, show)

    def _run_next(self, source: str, show: Show) -> dict[str, str]:
        name = f"<example {len(self.done) + 1}>"
        if source.startswith("$ puremlp "):  # a command that the page shows
            words = shlex.split(source.replace("\\\n", ""), comments=True)[2:]
            result = run(COMMAND, {"words": words}, name, Stream(show))
        else:
            result = run(source, self.namespace, name, Stream(show))
        self.done.append((source, dict(self.namespace)))
        return {"rich": result.rich, "error": result.error}
