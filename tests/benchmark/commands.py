"""The command line, each command in a new process."""

import os
import sys
from functools import partial
from pathlib import Path

from ..wheel import ROOT, output_of
from .features import SOLUTION
from .records import noise, survey, write_csv
from .timing import best, print_growth, print_heading, print_row, scratch_folder

ONE_SIZE = [
    "-c pass",
    "-c __import__('puremlp')",
    "-m puremlp --help",
    "-m puremlp explain",
    "-m puremlp check solution.py",
    "-m puremlp demo xor",
    "-m puremlp demo three-class",
    "-m puremlp demo digits",
]


def python(arguments):
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    return partial(output_of, sys.executable, *arguments.split(), env=environment)


def on_a_table(command, size):
    write_csv("table.csv", *noise(1000 * size, 10, 3))
    return python(f"-m puremlp {command}")


def with_defaults(numbers, questions, size):
    """What most people run: Adam with L2 on encoded columns, for as many epochs as help."""
    write_csv("survey.csv", *survey(300 * size, numbers, questions))
    return python("-m puremlp train survey.csv --label label")


def on_a_folder(size):
    folder = Path(f"class-{size}")
    folder.mkdir()
    for n in range(3 * size):
        (folder / f"{n}.py").write_text(SOLUTION, encoding="utf-8")
    return python(f"-m puremlp check {folder}")


def report():
    with scratch_folder():
        Path("solution.py").write_text(SOLUTION, encoding="utf-8")
        print_heading("`python` with", "Seconds")
        for arguments in ONE_SIZE:
            print_row(f"`{arguments}`", f"{best(python(arguments)):.2f}")
        train = "train table.csv --epochs 5 --save model.json --report report.html"
        print_growth(
            {
                "`train`, defaults, 300 rows, 12 inputs": partial(with_defaults, 5, 1),
                "`train`, defaults, 300 rows, 285 inputs": partial(with_defaults, 40, 35),
                "`train --save --report`, 1,000 rows, 5 epochs": partial(on_a_table, train),
                "`predict`, 1,000 rows": partial(on_a_table, "predict model.json table.csv"),
                "`check`, a folder of 3 files": on_a_folder,
                "`explain`, a class set of 30": lambda size: python(
                    f"-m puremlp explain --worksheet --copies {30 * size} --save class.html"
                ),
            }
        )
