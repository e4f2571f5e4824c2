"""How the worker runs a page's examples, on the desktop."""

import pytest

from docs.assets.live.python.notebook import CUT, MOST_PRINTED, Notebook


@pytest.fixture
def run(tmp_path):
    notebook = Notebook(tmp_path / "examples")

    def run(*sources):
        blocks = [{"name": "<a>", "text": s} if isinstance(s, str) else s for s in sources]
        printed = []
        result = notebook.run(blocks, printed.append)
        return {**result, "text": "".join(printed)}

    return run


def test_the_examples_above_run_silently_and_only_once_if_nothing_changes_them(run):
    above = "import os\nfrom puremlp import *\nmark = os.urandom(8)\nprint('above')\n"
    above += "class A:\n  @property\n  def b(self): return 1\na, f = A(), lambda: 1\n"
    above += "model = Classifier(epochs=1).fit(*datasets.moons(20))"
    first = run(above, "mark")["text"]
    assert "above" not in first
    assert run(above, "mark")["text"] == first


@pytest.mark.parametrize(
    ("above", "change"),
    [
        ("a = [[1]]", "a[0][0] += 1\na"),
        ("def f(seen=[]):\n  seen.append(0)\n  return seen", "f()"),
        ("f = (lambda seen: lambda: seen.append(0) or seen)([])", "f()"),
        ("class A: n = 0", "A.n += 1\nA.n"),
        ("class A: pass\na = A()\na.n = 0", "a.n += 1\na.n"),
        ("numbers = (n for n in range(9))", "next(numbers)"),
        ("numbers = iter([1, 2])", "next(numbers)"),
        ("import random\nrng = random.Random(0)", "rng.random()"),
        ("import random\nrandom.seed(0)", "random.random()"),
        ("import os\nos.mkdir('a')", "os.mkdir('a/b')\nos.listdir('a')"),
        ("from pathlib import Path\np = Path('a')\np.touch()", "p.unlink()\n1"),
        ("import warnings", "warnings.warn('once more')"),
    ],
)
def test_a_change_made_in_place_does_not_reach_the_next_run(run, above, change):
    first = run(above, change)
    assert first["text"] and not first["error"]
    assert run(above, change) == first


def test_the_errors_of_the_examples_above_are_listed(run):
    first, second = run("x = 1", "y = 1 / 0", "y")["above"]
    assert first == "" and "ZeroDivisionError" in second


@pytest.mark.parametrize(
    ("source", "said"),
    [
        ("input('Name? ')", "input() cannot ask"),
        ("exit()", "exit() ended the example"),
        ("import sys\nsys.exit('bad')", "exit('bad') ended the example"),
        ("$ puremlp --version", "puremlp 0."),
        ("puremlp train \\\n  --nonsense", "ended with status 2"),
        ("$ ls", "Only puremlp commands"),
    ],
)
def test_what_needs_a_terminal_gets_a_plain_word(run, source, said):
    result = run(source)
    assert said in result["text"] + result["error"]
    assert "SystemExit" not in result["error"]


def test_only_the_files_that_this_example_wrote_are_offered(run):
    write = "import pathlib\npathlib.Path({!r}).write_bytes(b'1')"
    for _ in range(2):
        assert run(write.format("a"), write.format("b"))["files"] == {"b": b"1"}


def test_an_example_does_not_see_what_a_later_one_did(run):
    first = "x = 1\ndef f(): return x"
    assert run(first, "f()", "x = 2\nf()")["text"] == "2\n"
    assert run(first, "f()")["text"] == "1\n"


def test_a_changed_example_above_runs_again(run):
    run("x = 1", "y = x + 1", "y")
    assert run("x = 5", "y = x + 1", "y")["text"] == "6\n"


def test_the_pages_files_are_there(run):
    source = "import pathlib\nprint(pathlib.Path('a.csv').read_text())"
    assert run({"file": "a.csv", "text": "1,2"}, source)["text"] == "1,2\n"


def test_long_output_is_cut(run):
    text = run("for n in range(100_000): print(n)")["text"]
    assert text.endswith(CUT) and len(text) == MOST_PRINTED + len(CUT)


def test_only_puremlps_own_values_give_markup(run):
    own = "class Loud:\n    def _repr_html_(self): return '<b>'\nLoud()"
    assert run(own)["rich"] == ""
    assert run("from puremlp import plots\nplots.line_chart({'a': [1, 2]})")["rich"].startswith(
        "<svg"
    )
