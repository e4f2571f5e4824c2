"""The last lesson's three programs, taken from the page, train as `batch` does.

PyTorch runs in the Python that PUREMLP_TORCH_PYTHON names, or else in this one.
"""

import json
import os
import subprocess
import sys

import pytest

from docs.tooling import DOCS, fences
from docs.tooling.runner import run
from puremlp.core import batch
from puremlp.core.network import flatten
from puremlp.core.optimizers import plain_descent
from puremlp.training.loop import train_step

PAGE = (DOCS / "automatic-differentiation.md").read_text(encoding="utf-8")
BLOCKS = [fences.parse(match) for match in fences.FENCE.finditer(PAGE)]
PRINT_PARAMETERS = "print([number for each in parameters for number in each.flatten().tolist()])"


@pytest.fixture(scope="module")
def autograd():
    """The names that the page's examples leave, and the lines that its training loop prints."""
    names, printed = {}, []
    for block in BLOCKS:
        if block.language == "python" and not block.options:
            result = run(block.body, names)
            assert not result.error
            printed += result.text.splitlines()
    return names, [line for line in printed if line.startswith("step")]


@pytest.fixture(scope="module")
def expected(autograd):
    """The lines and the final parameters, from puremlp's own loop on the page's network."""
    names, _ = autograd
    network, X, Y = names["network"], names["X"], names["Y"]
    lines = []
    for step in range(101):
        signals, _ = train_step(network, X, Y, plain_descent, None, 0.5)
        if step % 50 == 0:
            lines.append(f"step {step:3}: loss {batch.loss(network, signals, Y):.6f}")
    return lines, pytest.approx(flatten(network.layers), abs=1e-10)


def python_with(module):
    """An interpreter that has the module. Without one: skip, but fail in CI."""
    named = os.environ.get("PUREMLP_TORCH_PYTHON") if module == "torch" else None
    python = named or sys.executable
    if subprocess.run([python, "-c", f"import {module}"], capture_output=True).returncode:
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up(f"needs {module}, which {python} cannot import")
    return python


def test_the_autograd_trains_as_batch_does(autograd, expected):
    names, lines = autograd
    assert (lines, [value.data for value in names["parameters"]]) == expected


@pytest.mark.slow
@pytest.mark.parametrize(
    ("file", "module"), [("with_numpy.py", "numpy"), ("with_pytorch.py", "torch")]
)
def test_a_framework_trains_as_batch_does(file, module, expected, tmp_path):
    (source,) = [block.body for block in BLOCKS if block.options.get("file") == file]
    (tmp_path / file).write_text(source + PRINT_PARAMETERS, encoding="utf-8")
    printed = subprocess.check_output([python_with(module), tmp_path / file], text=True)
    *lines, parameters = printed.splitlines()
    assert (lines, json.loads(parameters)) == expected
