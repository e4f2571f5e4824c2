"""How examples are run and shown, and the README's own."""

import pytest

from docs.tooling import ROOT, fences
from docs.tooling.examples import Examples
from docs.tooling.runner import Result, run, with_links
from puremlp import plots
from puremlp.tutor import lessons


def render(page, folder):
    """The page with its examples run, and the complaints that they drew."""
    complaints = []
    return fences.replace(page, Examples(folder, complaints.append).render), complaints


def test_the_readme_examples_run(tmp_path):
    page, complaints = render((ROOT / "README.md").read_text(encoding="utf-8"), tmp_path)
    assert complaints == []
    assert "data-example" in page


def test_an_example_that_starts_a_program_gets_no_run_button(tmp_path):
    source = "import subprocess, sys\nsubprocess.call([sys.executable, '-S', '-c', ''])"
    page, _ = render(f"```python\n{source}\n```\n\n```python\n1\n```\n", tmp_path)
    assert 'data-example="1"' not in page and 'data-example="2"' in page
    assert page.count("only on your own computer") == 1


def test_a_lesson_that_is_named_becomes_a_link_and_the_rest_stays_text(monkeypatch):
    monkeypatch.setenv(lessons.SITE, "..")
    text = 'the lesson "Gradient\n  descent", the lesson "<b>", and "Softmax"'
    assert with_links(text) == (
        'the lesson "<a href="../gradient-descent/">Gradient\n  descent</a>", '
        'the lesson "&lt;b&gt;", and "Softmax"'
    )


def test_printed_text_comes_before_the_last_value():
    assert run("print('a')\n1 + 1", {}) == Result("a\n2\n")
    assert run("x = 1", {}) == run("", {}) == Result("")


def test_a_picture_is_shown_as_it_is():
    picture = plots.line_chart({"loss": [2, 1]})
    assert run("picture", {"picture": picture}) == Result("", picture.svg)


def test_other_markup_stays_text():
    source = "class A:\n  _repr_html_ = __repr__ = lambda self: '<b>'\nA()"
    assert run(source, {}).as_html() == '<pre class="example-text">&lt;b&gt;</pre>'


def test_an_error_names_its_line_and_keeps_what_was_printed():
    text, _, error = run("print('before')\n1 / 0", {})
    assert text == "before\n"
    assert error.startswith("Line 2: 1 / 0\nZeroDivisionError")
    assert "SyntaxError" in run("def", {}).error


def test_examples_share_their_names_and_their_folder(tmp_path):
    page = (
        "```csv file=a.csv\n20\n```\n"
        "```python\nfrom pathlib import Path\nn = int(Path('a.csv').read_text())\n```\n"
        "??? question\n    ```python\n    n + 1\n    ```\n"
    )
    shown, complaints = render(page, tmp_path)
    assert complaints == []
    assert ">21</pre>" in shown


@pytest.mark.parametrize("option", ["figure", "check"])
def test_an_aside_shows_no_source_and_leaves_no_names(tmp_path, option):
    shown, _ = render(f"```python {option}\nsecret = 1\n```\n", tmp_path)
    assert "secret" not in shown
    _, (complaint,) = render(f"```python {option}\nn = 1\n```\n```python\nn\n```\n", tmp_path)
    assert "NameError" in complaint


def test_a_command_shows_its_real_output(tmp_path):
    shown, complaints = render("```console lines=1\n$ puremlp --help\n```\n", tmp_path)
    assert complaints == []
    assert "usage: puremlp" in shown
    assert "commands:" not in shown


@pytest.mark.parametrize(
    ("opening", "body", "complaint"),
    [
        ("python check", "assert 1 > 2", "AssertionError"),
        ("python fails", "1", "but it ran"),
        ("console", "$ puremlp no-such-command", "invalid choice"),
        ("console", "pasted output", "only `$ puremlp"),
    ],
)
def test_a_block_that_misleads_draws_a_complaint(tmp_path, opening, body, complaint):
    _, (found,) = render(f"```{opening}\n{body}\n```\n", tmp_path)
    assert complaint in found


def test_a_quoted_block_is_not_run(tmp_path):
    page = "````markdown\n```python\n1 / 0\n```\n````\n"
    assert render(page, tmp_path) == (page, [])


def test_a_figure_with_sliders_is_drawn_at_their_starting_values(tmp_path):
    page = '```python figure sliders="w=1:-3:3:0.1, n=2:1:5:1"\nprint(w, n)\n```\n'
    shown, complaints = render(page, tmp_path)
    assert complaints == []
    assert ">1.0 2</pre>" in shown
    assert shown.count('type="range"') == 2


@pytest.mark.parametrize(
    "slider", ["w=1:3", "w=9:0:1:1", "w=0.25:0:1:0.1", "w=0:0:1:0", "1=0:0:1:1"]
)
def test_a_slider_that_cannot_start_there_draws_a_complaint(tmp_path, slider):
    _, (found,) = render(f"```python figure sliders={slider}\n1\n```\n", tmp_path)
    assert slider in found
