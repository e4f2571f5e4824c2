"""What the browser needs to run Python: Pyodide, puremlp's wheel and the worker's own code."""

import io
import json
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile

from hatchling.builders.wheel import WheelBuilder
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File

from puremlp import __version__

from . import DOCS, ROOT, npm

FOLDER = "assets/live/runtime"
WHEEL = f"puremlp-{__version__}-py3-none-any.whl"  # a page writes it as {wheel}
PYODIDE = [
    "pyodide.mjs",
    "pyodide.asm.mjs",
    "pyodide.asm.wasm",
    "pyodide-lock.json",
    "python_stdlib.zip",
]


def files(config: MkDocsConfig) -> Iterator[File]:
    """The site's files under FOLDER. archives.json lists what the worker unpacks."""
    for source in [*(f"pyodide/{name}" for name in PYODIDE), "katex/dist/katex.mjs"]:
        path = npm.MODULES / source
        yield File.generated(config, f"{FOLDER}/{path.name}", abs_src_path=str(path))
    archives = dict([_wheel(), _worker_code()])
    for name, content in {**archives, "archives.json": json.dumps([*archives]).encode()}.items():
        yield File.generated(config, f"{FOLDER}/{name}", content=content)


def _wheel() -> tuple[str, bytes]:
    with TemporaryDirectory() as folder:
        (path,) = map(Path, WheelBuilder(str(ROOT)).build(directory=folder, versions=["standard"]))
        return path.name, path.read_bytes()


def _worker_code() -> tuple[str, bytes]:
    """The modules keep their paths, so they import each other as they do on a desktop."""
    content = io.BytesIO()
    with ZipFile(content, "w", ZIP_DEFLATED) as archive:
        shared = [DOCS / "tooling" / name for name in ("runner.py", "figures.py")]
        for path in [*shared, *DOCS.glob("assets/live/python/*.py")]:
            archive.write(path, path.relative_to(ROOT))
    return "worker.zip", content.getvalue()
