"""Worksheets, class sets, and what comes out of a printer."""

import re
import subprocess

import pytest

from puremlp import PuremlpError, explain
from puremlp.core.activations import ELEMENTWISE
from puremlp.tutor.explain import worksheet
from tests.programs import require

from .test_explain import printed_steps, random_case, results


@pytest.mark.parametrize("hidden", ELEMENTWISE)
def test_a_worksheet_has_round_numbers_and_a_blank_for_each_answer(hidden):
    sheets = [worksheet(seed, hidden=hidden) for seed in range(8)]
    assert len({str(sheet.key) for sheet in sheets}) == 8
    assert str(worksheet(3, hidden=hidden).key) == str(sheets[3].key)
    for questions, key, _ in sheets:
        blanks = printed_steps(questions)
        assert list(blanks) == list(printed_steps(key))
        assert all(set("".join(sides)) == {"_"} for sides in blanks.values())
        assert not re.search(r"\.\d\d", str(questions).replace("0.01", "")) and "kink" not in str(
            key
        )
        assert any(results(key)[f"δ1[{j}]"] for j in range(2))


def test_a_seed_keeps_its_worksheet():
    assert worksheet().problem.x == [0.1, -0.6]


def test_one_output_is_a_sigmoid():
    assert worksheet(sizes=[2, 2, 1]).problem.network.output == "sigmoid"
    assert worksheet(loss="binary_cross_entropy").problem.network.output == "sigmoid"


def test_the_answers_alone_are_the_keys():
    sheet = worksheet(5)
    expected = {name: sides[-1:] for name, sides in printed_steps(sheet.key).items()}
    assert printed_steps(sheet.answers) == expected and len(expected) == 40


def test_a_forward_sheet_stops_at_the_loss():
    sheet = worksheet(sizes=[2, 2, 1], forward_only=True)
    for part in (sheet.questions, sheet.key, sheet.answers):
        assert list(printed_steps(part)) == [
            "z1[0]",
            "z1[1]",
            "a1[0]",
            "a1[1]",
            "z2[0]",
            "y[0]",
            "E",
        ]
        assert "α" not in str(part)


@pytest.mark.parametrize(
    "sizes, hidden, zeros", [([2, 2, 1], "relu", 4), ([2, 3, 2], "relu", 5), ([2, 2, 2], "tanh", 0)]
)
def test_the_sheets_of_a_set_differ_and_are_equally_hard(sizes, hidden, zeros):
    sheets = worksheet(1, sizes, hidden, copies=30)
    _, *keys = re.split(r"Answers \d+", str(sheets.answers))
    assert len(set(keys)) == 30 and "seed" not in str(sheets.questions)
    for key in keys:
        assert sum(abs(v) < 1e-12 for name, v in results(key).items() if "∂E" in name) == zeros


def test_a_notebook_shows_the_sheet_and_folds_the_key_away():
    sheet = worksheet()
    shown, folded = sheet._repr_html_().split("<details>")
    E = printed_steps(sheet.key)["E"][-1]
    assert "Name:" in shown and "<svg" in shown and E not in shown and E in folded
    assert repr(sheet) == str(sheet.questions) and "Lesson" not in repr(sheet)


@pytest.mark.parametrize(
    "options, message",
    [
        ({"sizes": [2]}, "sizes lists"),
        ({"sizes": [2, 0, 2]}, "whole number from 1"),
        ({"sizes": [10**6, 10**6, 2]}, "Too many"),
        ({"sizes": [2, 1], "output": "softmax"}, "Softmax of one unit"),
        ({"sizes": [1] * 12 + [2], "hidden": "sigmoid"}, "so deep"),
        ({"seed": "a"}, "whole number"),
        ({"copies": 0}, "whole number from 1"),
        ({"copies": 10**6}, "Too many"),
    ],
)
def test_bad_worksheets(options, message):
    with pytest.raises(PuremlpError, match=message):
        worksheet(**options)


def handouts():
    """Each with its number of pages."""
    sheets = worksheet(sizes=[2, 2, 1], copies=3)
    return [
        *[(sheets.questions, 3), (sheets.key, 3), (sheets.answers, 1), (worksheet().questions, 1)],
        (worksheet(sizes=[2, 5, 3]).questions, 2),
        (explain(*random_case([2, 5, 3])), 2),
    ]


@pytest.mark.slow
def test_pages_from_latex(tmp_path):
    command = [require("pdflatex"), "-interaction=nonstopmode", "sheet.tex"]
    for handout, pages in handouts():
        handout.save(tmp_path / "sheet.tex")
        log = subprocess.run(command, cwd=tmp_path, capture_output=True, check=True).stdout
        assert f"sheet.pdf ({pages} page".encode() in log and b"Overfull" not in log


def test_pages_from_a_browser(browser):
    with browser.new_page() as page:
        for handout, pages in handouts():
            page.set_content(handout.html())
            printed = page.pdf(prefer_css_page_size=True)
            assert len(re.findall(rb"/MediaBox \[0 0 59[45]\S* 84[12]", printed)) == pages
