"""`puremlp check`: mark a file, a notebook or a folder of them, or write a file to start from."""

import argparse
import csv
import json
import os
import signal
import subprocess
import sys
from contextlib import redirect_stdout, suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

from ..core.activations import ELEMENTWISE
from ..core.errors import PuremlpError, whole_number
from ..core.losses import LOSSES
from ..core.network import ACTIVATIONS
from ..text import inert, printable
from ..tutor.check import Verdict, check_source, starter
from ..tutor.check.forms import BATCH, FORMS
from ..tutor.check.inference import Asked
from ..tutor.check.source import read_source
from ..tutor.course import parts
from ..tutor.course.exercises import EXERCISES
from ..tutor.course.marking import BORROWED, Marks, check_course

Asks = dict[str, Any]  # the form and the network, as `check` takes them, and "course"

SECONDS = 20  # for a file of a folder. The marking itself takes about one
NETWORK = ["form", "activation", "output", "loss"]
COURSE_COLUMNS = ["right", "borrowed", *EXERCISES]
# It finds modules where this process does, so no file among the homework can stand in for one.
MARKER = f"import sys; sys.path[:] = sys.argv[3:]; import {__name__} as m; m.mark_for_the_folder()"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "What you leave out is worked out from the code's numbers, and what you give is enforced. "
        "Each file is run, with your permissions. The exit status is 0 only if all is right."
    )
    add = parser.add_argument
    add(
        "file",
        metavar="FILE",
        help="a .py file or a notebook: the course's my_network.py, or one with a function named "
        "gradients; or a folder of them, which is marked as CSV",
    )
    add("--course", action="store_true", help="FILE is the course's file, whatever it holds")
    add("--form", choices=list(FORMS), help="records in columns, records in rows, or one record")
    add("--activation", choices=list(ELEMENTWISE), help="the hidden layer's activation")
    add("--output", choices=ACTIVATIONS, help="the output layer's activation")
    add("--loss", choices=list(LOSSES), help="the loss")
    add(
        "--time-limit",
        type=int,
        default=SECONDS,
        metavar="SECONDS",
        help=f"for each file of a folder (default: {SECONDS})",
    )
    action = parser.add_mutually_exclusive_group()
    action.add_argument("--starter", action="store_true", help="write FILE, for you to finish")
    action.add_argument("--json", action="store_true", help="print one JSON object for each file")


def run(arguments: argparse.Namespace) -> int:
    path = Path(arguments.file)
    asks = {name: getattr(arguments, name) for name in NETWORK}
    Asked.of(*asks.values())  # refuses an impossible network before any file is run
    asks["course"] = arguments.course
    if arguments.course:
        _refuse_a_network(asks)
    if arguments.starter:
        return _write_starter(path, asks)
    if path.is_dir():
        seconds = whole_number("--time-limit", arguments.time_limit, least=1)
        return _mark_folder(path, asks, seconds, arguments.json)
    if not path.exists():
        raise PuremlpError(f"There is no file {path}. To start one, add --starter.")
    verdict = _mark(path, asks)
    print(json.dumps(_fields(verdict)) if arguments.json else verdict)
    return 0 if verdict.ok else 1


def mark_for_the_folder() -> None:
    """A file's own process starts here. Only the mark reaches its standard output."""
    path, asks = Path(sys.argv[1]), json.loads(sys.argv[2])
    sys.argv[:] = [str(path)]
    with os.fdopen(os.dup(1), "w") as answer:
        os.dup2(2, 1)
        try:
            verdict = _mark(path, asks)
        except PuremlpError as error:
            verdict = _unmarked(str(error))
        answer.write(json.dumps(_fields(verdict)))
    os._exit(0)  # without waiting for any thread that the file has started


def _mark(path: Path, asks: Asks) -> Verdict:
    source, neighbours = read_source(path), str(path.resolve().parent)
    sys.path.append(neighbours)  # last, so that someone's numpy.py is not taken for NumPy
    try:
        with redirect_stdout(sys.stderr):  # its own prints stay out of the result
            if asks["course"] or parts.is_course(source):
                _refuse_a_network(asks)
                return check_course(source, str(path))
            return check_source(
                source, **{name: asks[name] for name in NETWORK}, filename=str(path)
            )
    finally:
        with suppress(ValueError):
            sys.path.remove(neighbours)


def _refuse_a_network(asks: Asks) -> None:
    for name in filter(asks.get, NETWORK):
        raise PuremlpError(f"--{name} is for a gradients function, and not for the course's file.")


def _mark_folder(folder: Path, asks: Asks, seconds: int, as_json: bool) -> int:
    paths = _homework(folder)
    if not paths:
        raise PuremlpError(f"There is no .py or .ipynb file in {folder}.")
    writer, passed = csv.DictWriter(sys.stdout, _columns(paths, asks), lineterminator="\n"), 0
    if not as_json:
        writer.writeheader()
    for path in paths:
        name, mark = path.relative_to(folder).as_posix(), _mark_apart(path, asks, seconds)
        passed += mark["ok"]
        if as_json:
            print(json.dumps({"file": name} | mark))
        else:
            row = _row(name, mark)
            writer.writerow({column: inert(row.get(column, "")) for column in writer.fieldnames})
        sys.stdout.flush()
    return 0 if passed == len(paths) else 1


def _columns(paths: list[Path], asks: Asks) -> list[str]:
    """Those of each kind of file that the folder holds."""
    are_course = set()
    for path in paths:
        with suppress(PuremlpError):  # its own row will say why it cannot be read
            are_course.add(asks["course"] or parts.is_course(read_source(path)))
    gradients = BATCH.results if are_course != {True} else []
    course = COURSE_COLUMNS if True in are_course else []
    return ["file", "ok", "mistakes", "unknown", *gradients, *course, "summary"]


def _row(name: str, mark: dict[str, Any]) -> dict[str, Any]:
    row = mark | {"file": name, "mistakes": " ".join(mark["mistakes"]), "right": ""}
    if "marks" not in mark:
        return row | dict(zip(BATCH.results, mark["right"].values()))
    borrowed = " ".join(function for function, word in mark["marks"].items() if word == BORROWED)
    return row | dict(mark["marks"], right=sum(mark["right"].values()), borrowed=borrowed)


def _homework(folder: Path) -> list[Path]:
    """The files in the folder and below it, but not hidden ones, nor a virtual environment's."""
    paths = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [
            name
            for name in folders
            if not name.startswith(".") and not Path(parent, name, "pyvenv.cfg").exists()
        ]
        paths += [Path(parent, name) for name in names if not name.startswith(".")]
    return sorted(path for path in paths if path.suffix.lower() in (".py", ".ipynb"))


def _mark_apart(path: Path, asks: Asks, seconds: int) -> dict[str, Any]:
    """Mark a file in a process of its own, so that nothing it does spoils another file's mark."""
    places = [str(Path(place).resolve()) for place in sys.path]
    command = [sys.executable, "-c", MARKER, str(path.absolute()), json.dumps(asks), *places]
    with TemporaryFile() as answer:
        process = subprocess.Popen(
            command,
            cwd=path.parent,
            env=os.environ | {"MPLBACKEND": "Agg", "PYTHONDONTWRITEBYTECODE": "1"},  # no windows
            stdin=subprocess.DEVNULL,
            stdout=answer,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        try:
            trouble = f"It ended Python itself, with the status {process.wait(seconds)}."
        except subprocess.TimeoutExpired:
            trouble = f"It was still running at the time limit of {seconds} s."
        finally:
            _stop(process)
        answer.seek(0)
        try:
            return dict(json.load(answer))
        except ValueError:
            return _fields(_unmarked(trouble))


def _stop(process: subprocess.Popen[bytes]) -> None:
    """End the process, and those that it has started."""
    with suppress(OSError):
        if sys.platform != "win32":
            os.killpg(process.pid, signal.SIGKILL)
        elif process.poll() is None:
            subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True)
    process.kill()
    process.wait()


def _unmarked(reason: str) -> Verdict:
    return Verdict(False, dict.fromkeys(BATCH.results, False), f"Not marked. {reason}", [])


def _fields(verdict: Verdict) -> dict[str, Any]:
    names = (
        "ok",
        "right",
        "mistakes",
        "unknown",
        "summary",
        *["marks"] * isinstance(verdict, Marks),
    )
    return {name: getattr(verdict, name) for name in names} | {"report": str(verdict)}


def _write_starter(path: Path, asks: Asks) -> int:
    if asks["output"] not in (None, "softmax") or asks["loss"] not in (None, "cross_entropy"):
        raise PuremlpError("The starter has a softmax output and cross-entropy, and no other.")
    if path.suffix.lower() == ".ipynb":
        raise PuremlpError("The starter is Python source, so give it a name that ends in .py.")
    try:
        with path.open("x", encoding="utf-8") as file:
            form = asks["form"] or "batch"
            file.write(parts.starter() if asks["course"] else starter(form, asks["activation"]))
    except FileExistsError:
        raise PuremlpError(f"{path} exists already, and is left as it is.") from None
    print(printable(f"Wrote {path}. Fill in each None, then run: puremlp check {path}"))
    return 0
