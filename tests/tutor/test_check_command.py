import csv
import json

import pytest

from puremlp.cli.main import main

from .learners import BATCH_LISTS, SCALAR_LOOPS, written
from .submissions import COLUMN_BIASES, edited


def run(capsys, *words):
    status = main(["check", *map(str, words)])
    return status, *capsys.readouterr()


def test_right_code_exits_with_zero(tmp_path, capsys):
    (path := tmp_path / "mine.py").write_text("\ufeff" + written(SCALAR_LOOPS, "sigmoid"), "utf-8")
    status, out, _ = run(capsys, path, "--activation", "sigmoid")
    assert status == 0 and "Right, for sigmoid units" in out
    assert run(capsys, path)[0] == 0
    for option in ["--activation", "tanh"], ["--output", "tanh"], ["--loss", "squared_error"]:
        assert run(capsys, path, *option)[0] == 1


def test_json_names_the_mistake_and_the_files_prints_stay_out_of_it(tmp_path, capsys):
    source = written(BATCH_LISTS, "relu", [("(a - y)", "(y - a)")])
    (path := tmp_path / "mine.py").write_text(source + "print('hello')")
    status, out, err = run(capsys, path, "--json")
    assert status == 1 and json.loads(out)["mistakes"] == ["flipped-sign"] and err == "hello\n"


def test_a_file_imports_its_neighbours_and_its_main_block_is_not_run(tmp_path, capsys):
    (tmp_path / "my_backprop.py").write_text(written(BATCH_LISTS, "relu"))
    source = "from my_backprop import gradients\nif __name__ == '__main__': 1 / 0"
    (path := tmp_path / "mine.py").write_text(source)
    assert run(capsys, path)[0] == 0


def test_a_file_that_exits_with_zero_does_not_pass(tmp_path, capsys):
    (path := tmp_path / "mine.py").write_text("import sys\nsys.exit(0)")
    status, out, _ = run(capsys, path)
    assert status == 1 and "line 2" in out


def test_a_starter_is_written_and_never_over_a_file(tmp_path, capsys):
    path = tmp_path / "mine.py"
    assert run(capsys, path, "--starter", "--form", "scalar")[0] == 0
    status, out, _ = run(capsys, path)
    assert status == 1 and "dw_1" in out and "not written yet" in out
    path.write_text("my work")
    status, _, err = run(capsys, path, "--starter")
    assert status == 1 and "exists already" in err and path.read_text() == "my work"


def test_a_missing_or_binary_file_gets_one_message(tmp_path, capsys):
    status, _, err = run(capsys, tmp_path / "none.py")
    assert status == 1 and "--starter" in err
    (path := tmp_path / "picture.py").write_bytes(b"\x89PNG\xff")
    status, _, err = run(capsys, path)
    assert status == 1 and "not Python source" in err


def notebook(*cells):
    prose = {"cell_type": "markdown", "source": ["# Homework"]}
    code = [{"cell_type": "code", "source": cell.splitlines(keepends=True)} for cell in cells]
    return json.dumps({"cells": [prose, *code], "nbformat": 4})


def test_a_notebook_is_marked_without_its_magics_and_shell_lines(tmp_path, capsys):
    cells = [
        "!pip install numpy\n%matplotlib inline\nfiles = !ls\nif True:\n    !echo hi\nlen?",
        "%%bash\nexit",
        "%time seven = 7\nassert (seven\n  % 4) == 3",
        "%%time\n" + COLUMN_BIASES.source,
    ]
    (path := tmp_path / "mine.ipynb").write_text(notebook(*cells))
    status, out, _ = run(capsys, path)
    assert status == 0 and "failed" not in out


def test_a_broken_cell_spoils_no_other_and_is_pointed_at(tmp_path, capsys):
    path = tmp_path / "mine.ipynb"
    path.write_text(notebook("x = 1\nmy notes here", COLUMN_BIASES.source))
    status, out, _ = run(capsys, path)
    assert status == 0 and "line 2, cell 2  my notes here" in out
    path.write_text(notebook(edited(COLUMN_BIASES.source, ("X.shape", "X.shap"))))
    status, out, _ = run(capsys, path)
    assert status == 1 and "line 9, cell 2  m = X.shap[1]" in out


@pytest.mark.parametrize("text", ["", "[]", "{}", '{"cells": [1]}', '{"cells": [{}]}'])
def test_what_is_no_notebook_gets_one_message(tmp_path, capsys, text):
    (path := tmp_path / "mine.ipynb").write_text(text)
    status, _, err = run(capsys, path)
    assert status == 1 and "not a Jupyter notebook" in err


def test_a_folder_is_marked_as_csv_and_no_file_spoils_another(tmp_path, capsys):
    right = written(BATCH_LISTS, "relu").replace("import numpy as np", "")
    files = {
        "=1+1.py": "import os\nos.write(1, b'noise')\n" + right,
        "asks.py": "input()",
        "broken.ipynb": "{",
        "exits.py": "import os\nos._exit(0)",
        "json.py": "raise KeyboardInterrupt",
        "late/sign.ipynb": notebook(right.replace("(a - y)", "(y - a)")),
        ".ipynb_checkpoints/old.py": right,
        "notes.txt": "",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    status, out, _ = run(capsys, tmp_path)
    rows = list(csv.DictReader(out.splitlines()))
    assert status == 1 and [(row["file"], row["ok"], row["mistakes"]) for row in rows] == [
        ("'=1+1.py", "True", ""),
        ("asks.py", "False", ""),
        ("broken.ipynb", "False", ""),
        ("exits.py", "False", ""),
        ("json.py", "False", ""),
        ("late/sign.ipynb", "False", "flipped-sign"),
    ]
    assert "EOFError" in rows[1]["summary"] and "not a Jupyter notebook" in rows[2]["summary"]


def test_an_endless_loop_is_stopped_at_the_time_limit(tmp_path, capsys):
    (tmp_path / "loop.py").write_text("def gradients(*a):\n    while True: pass")
    status, out, _ = run(capsys, tmp_path, "--time-limit", 1, "--json")
    assert status == 1 and "time limit of 1 s" in json.loads(out)["summary"]


def test_an_empty_folder_and_an_impossible_network_are_refused(tmp_path, capsys):
    assert "no .py or .ipynb" in run(capsys, tmp_path)[2]
    assert "softmax" in run(capsys, tmp_path, "--output", "tanh", "--loss", "cross_entropy")[2]
