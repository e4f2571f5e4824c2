"""Time puremlp: python -m tests.benchmark [training] [features] [commands] [pyodide] [playground]

With no name, all of them run. Each prints a Markdown table.
"""

import argparse
import platform
from pathlib import Path
from tempfile import TemporaryDirectory

from ..wheel import ROOT, build_wheel, in_pyodide
from . import commands, features, playground, training

PARTS = ["training", "features", "commands", "pyodide", "playground"]

IN_PYODIDE = """
import sys
sys.path.append("/mnt")
from tests.benchmark import features, training
training.report(training.workloads(None), rounds=2, rivals={})
features.report()
"""

parser = argparse.ArgumentParser(prog="python -m tests.benchmark", description=__doc__)
parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
parser.add_argument("--mnist", type=Path, help="MNIST's training images, in place of look-alikes")
parser.add_argument("--rounds", type=int, default=5, help="the best of this many counts")
arguments = parser.parse_args()
parts = arguments.parts or PARTS
if not set(parts) <= set(PARTS):
    parser.error(f"the parts are {', '.join(PARTS)}")

print(f"Python {platform.python_version()} on {platform.machine()}")
if "training" in parts:
    from .rivals import RIVALS

    training.report(training.workloads(arguments.mnist), arguments.rounds, RIVALS)
if "features" in parts:
    features.report()
if "commands" in parts:
    commands.report()
if "pyodide" in parts:
    with TemporaryDirectory() as folder:
        print("\nIn Pyodide, under Node")
        print(in_pyodide(build_wheel(folder), IN_PYODIDE, ROOT / "tests", ROOT / "docs"))
if "playground" in parts:
    playground.report()
