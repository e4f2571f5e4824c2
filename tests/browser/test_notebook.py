"""How the worker runs a page's examples, on the desktop."""

import pytest

from docs.assets.live.python.notebook import CUT, MOST_PRINTED, Notebook


@pytest.fixture
def run(tmp_path):
    notebook = Notebook(tmp_path)

    def run(*sources, files=None):
        printed = []
        result = notebook.run([*sources], files or {}, printed.append)
        return {**result, "text": "".join(printed)}

    return run


def test_the_examples_above_run_silently_and_once(run):
    above = "log = []\nprint('above')"
    assert run(above, "log.append(1)\nlog")["text"] == "[1]\n"
    assert run(above, "log")["text"] == "[1]\n"


def test_an_example_does_not_see_what_a_later_one_did(run):
    first = "x = 1\ndef f(): return x"
    assert run(first, "f()", "x = 2\nf()")["text"] == "2\n"
    assert run(first, "f()")["text"] == "1\n"


def test_a_changed_example_above_runs_again(run):
    run("x = 1", "y = x + 1", "y")
    assert run("x = 5", "y = x + 1", "y")["text"] == "6\n"


def test_the_pages_files_are_there(run):
    source = "import pathlib\nprint(pathlib.Path('a.csv').read_text())"
    assert run(source, files={"a.csv": "1,2"})["text"] == "1,2\n"


def test_long_output_is_cut(run):
    text = run("for n in range(100_000): print(n)")["text"]
    assert text.endswith(CUT) and len(text) == MOST_PRINTED + len(CUT)


def test_only_puremlps_own_values_give_markup(run):
    own = "class Loud:\n    def _repr_html_(self): return '<b>'\nLoud()"
    assert run(own)["rich"] == ""
    assert run("from puremlp import plots\nplots.line_chart({'a': [1, 2]})")["rich"].startswith(
        "<svg"
    )
