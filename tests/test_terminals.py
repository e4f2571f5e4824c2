"""Output on machines that are not like ours: cp1252, an old Python, a pipe that Windows closes."""

import errno
import os
import re
import subprocess
import sys

import pytest

from puremlp.training import progress

from .wheel import ROOT, output_of

TUTOR = """
from puremlp import check
from puremlp.demos import xor
from puremlp.tutor.explain import worksheet

print(worksheet(), check(lambda W1, b1, W2, b2, X, Y: (W1, b1, W2, b2)))
xor.main(epochs=2)
"""


@pytest.mark.parametrize("encoding", ["cp1252", "ascii"])
@pytest.mark.slow
def test_the_readme_and_the_tutor_print_where_there_is_no_delta(encoding):
    example = re.search(r"```python\n(.*?)```", (ROOT / "README.md").read_text("utf-8"), re.S)[1]
    environment = os.environ | {"PYTHONIOENCODING": encoding}
    done = subprocess.run(
        [sys.executable, "-c", example + TUTOR], capture_output=True, env=environment, cwd=ROOT
    )
    assert done.returncode == 0, done.stderr
    printed = done.stdout.decode(encoding)
    assert "delta" in printed and "dE/d" in printed and "\\u" not in printed


def test_an_old_python_gets_one_plain_line():
    program = (
        "import sys; sys.version_info, sys.version = (3, 9), '3.9.2 (main)'\n"
        "try: import puremlp\n"
        "except SystemExit as stop: print(stop)"
    )
    printed = output_of(sys.executable, "-c", program, cwd=ROOT)
    assert printed == "puremlp needs Python 3.10 or newer, and this is 3.9.2.\n"


@pytest.mark.parametrize(("system", "closed"), [("nt", True), ("posix", False)])
def test_windows_calls_a_closed_pipe_an_invalid_argument(monkeypatch, system, closed):
    with monkeypatch.context() as patch:
        patch.setattr(os, "name", system)
        found = [
            progress.is_closed_pipe(OSError(errno.EINVAL, "Invalid argument")),
            progress.is_closed_pipe(OSError(errno.EINVAL, "Invalid argument", "a:b?.csv")),
            progress.is_closed_pipe(BrokenPipeError()),
        ]
    assert found == [closed, False, True]
