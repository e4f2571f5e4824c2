"""A page's examples, run one at a time. Each starts from just what the ones above it leave."""

import hashlib
import io
import pickle
import random
import shutil
from collections.abc import Callable
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any, NamedTuple

from docs.tooling.runner import Files, Result, files_in, run, with_links

MOST_PRINTED = 40_000  # characters from one run
CUT = "\n… The rest of the output is not shown.\n"

Show = Callable[[str], object]
Block = dict[str, str]  # a "text", with the "name" to run it by or the "file" to write it to


class Stream(io.StringIO):
    """Passes text on as it is printed, up to a limit, and keeps only what it passed on."""

    def __init__(self, show: Show) -> None:
        super().__init__()
        self.show, self.room = show, MOST_PRINTED

    def write(self, text: str) -> int:
        if text and self.room >= 0:
            piece = text[: self.room] + (CUT if len(text) > self.room else "")
            self.show(piece)
            super().write(piece)
            self.room -= len(text)
        return len(text)


class Checkpoint(NamedTuple):
    """What a block left behind. The names' values are not copies, so later code can change them."""

    block: Block
    error: str
    names: dict[str, Any]
    files: Files
    fingerprint: bytes | None

    def is_intact(self) -> bool:
        return self.fingerprint is not None and self.fingerprint == fingerprint(self.names)


class Notebook:
    """Goes back to the last checkpoint that is still as it was left, and runs on from there.

    Copying the values instead would go wrong: a copied closure still points at the originals.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.namespace: dict[str, Any] = {}
        self.done: list[Checkpoint] = []

    def run(self, blocks: list[Block], show: Show, checkpoints: bool = True) -> dict[str, Any]:
        """Run the last block. Those above it stay silent, and "above" lists their errors.

        Without `checkpoints`, no fingerprint is taken, so the next run repeats these blocks.
        """
        *above, block = blocks
        self._go_back(above)
        for earlier in above[len(self.done) :]:
            self._run_next(earlier, lambda text: None, checkpoints)
        errors, before = [each.error for each in self.done], files_in(self.folder)
        text, rich, error = self._run_next(block, show, checkpoints)
        after = self.done[-1].files.items()
        written = {name: data for name, data in after if data and data != before.get(name)}
        shown = {"printed": with_links(text), "rich": rich, "error": error, "files": written}
        return {**shown, "above": errors}

    def _go_back(self, above: list[Block]) -> None:
        done = self.done
        while done and not (
            [each.block for each in done] == above[: len(done)] and done[-1].is_intact()
        ):
            done.pop()
        self.namespace.clear()  # not replaced: functions hold it as their globals
        self.namespace.update(done[-1].names if done else {})
        shutil.rmtree(self.folder, ignore_errors=True)
        self.folder.mkdir(exist_ok=True)
        for name, data in (done[-1].files if done else {}).items():
            path = self.folder / name
            path.mkdir() if data is None else path.write_bytes(data)

    def _run_next(self, block: Block, show: Show, checkpoints: bool) -> Result:
        if "file" in block:
            (self.folder / block["file"]).write_text(block["text"], encoding="utf-8")
            result = Result("")
        else:
            result = run(block["text"], self.namespace, block["name"], Stream(show), self.folder)
        names, files = dict(self.namespace), files_in(self.folder)
        mark = fingerprint(names) if checkpoints else None
        self.done.append(Checkpoint(block, result.error, names, files, mark))
        return result


def fingerprint(names: dict[str, Any]) -> bytes | None:
    """Changes if anything that the names reach does. None if that cannot be told."""
    values = [value for name, value in names.items() if name != "__builtins__"]
    pickled = io.BytesIO()
    try:
        _Describer(pickled).dump([values, random.getstate()])
    except Exception:  # a generator, an open file, or a chain too deep to follow
        return None
    return hashlib.sha256(pickled.getvalue()).digest()


class _Describer(pickle.Pickler):
    """Also takes in what pickle would only name: closures, default values and class attributes."""

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, FunctionType):
            cells = [cell.cell_contents for cell in value.__closure__ or ()]
            held = [cells, value.__defaults__, value.__kwdefaults__, vars(value)]
        elif isinstance(value, type) and value.__module__ == "__main__":
            held = [each for name, each in vars(value).items() if not name.startswith("__")]
        elif isinstance(value, ModuleType | property | staticmethod | classmethod):
            held = []
        else:
            return NotImplemented
        return int, (id(value),), held
