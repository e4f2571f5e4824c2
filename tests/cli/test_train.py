import json
import signal
import subprocess
import sys
from random import Random

import pytest

from puremlp import Classifier, load, read_csv
from puremlp.training.progress import ProgressLine
from puremlp.training.settings import Settings
from puremlp.training.split import hold_out

from ..data.files import HEADER, flowers, strokes, with_column, write, write_idx_pair

pytestmark = pytest.mark.slow

TRAIN = "train table.csv --label kind --epochs 40"


@pytest.fixture(autouse=True)
def table(tmp_path):
    return write(tmp_path, with_column("Id", range(1, 31), first=True))


def test_it_says_what_it_decided_and_how_well_it_did(puremlp):
    status, out, err = puremlp(TRAIN)
    assert status == 0
    for decision in ("Rows: 30", "Label: kind", "classification into 3", "Dropped: Id, because"):
        assert decision in err
    assert out.startswith("Held-out accuracy: 100.0% on 6 rows\nBaseline: 33.3%")
    assert ["lily", "·", "2", "·"] in [line.split() for line in out.splitlines()]


def test_json_is_one_object(puremlp):
    result = json.loads(puremlp(TRAIN + " --json").out)
    expected = {"task": "classification", "label": "kind", "records": 30, "features": 3}
    assert result.items() >= (expected | {"dropped": ["Id"], "test_score": 1.0}).items()


def test_a_regression_ends_with_its_residuals(puremlp):
    out = puremlp("train table.csv --label length --epochs 60").out
    assert float(out.removeprefix("Held-out R²:").split()[0]) > 0.5
    assert "guessing the mean" in out
    assert "root mean square" in out


def test_the_saved_model_is_the_scored_one_and_never_saw_the_held_out_rows(puremlp, table):
    assert "the model that was scored, trained on 24 rows" in puremlp(TRAIN + " --save m.json").err
    training, _ = hold_out(*read_csv(table, "kind"))
    saved, own = load("m.json"), Classifier(epochs=40).fit(*training)
    assert (saved.encoder_, saved.network_.layers) == (own.encoder_, own.network_.layers)


def test_folds_score_every_row_and_save_a_model_of_them_all(puremlp, table):
    _, out, err = puremlp("train table.csv --label kind --epochs 2 --folds 3 --json --save m.json")
    result = json.loads(out)
    assert result["test_score"] == pytest.approx(sum(result["fold_scores"]) / 3)
    assert sum(map(sum, result["confusion"])) == 30
    assert "a new model, trained on all 30 rows" in err
    own = Classifier(epochs=2).fit(*read_csv(table, "kind"))
    assert load("m.json").network_.layers == own.network_.layers


def test_a_test_file_is_read_as_the_first_one_was(puremlp, tmp_path):
    rows = [[cell.upper() for cell in reversed(row)] for row in [HEADER, *flowers(9)]]
    rows[1:] = [[*row[:3], row[3] + "1"] for row in rows[1:]]  # lengths that training has not seen
    rows[1][0], rows[2][0] = "tulip", ""
    write(tmp_path, rows, "test.csv")
    _, out, err = puremlp(TRAIN + " --test test.csv")
    assert out.startswith("Held-out accuracy: 87.5% on 8 rows")  # no tulip was in training
    assert "Left out 1 row" in err
    assert "No training row has the label 'tulip'" in err


def test_idx_files_serve_for_training_and_testing(puremlp, tmp_path):
    images, test = write_idx_pair(tmp_path), write_idx_pair(tmp_path, "t10k", 9, seed=1)
    train = f"train {images.name} --epochs 10"
    assert "100.0% on 9 rows" in puremlp(f"{train} --test {test.name}").out
    write(tmp_path, [[k, *image] for image, k in zip(*strokes(6))], "digits.csv")
    assert "100.0% on 9 rows" in puremlp(f"train digits.csv --epochs 20 --test {test.name}").out
    assert "would overwrite" in puremlp(f"{train} --save train-labels-idx1-ubyte").err
    (tmp_path / "t10k-labels-idx1-ubyte").rename("answers")
    assert puremlp(f"{train} --test {test.name} --test-labels answers").status == 0


def test_a_tiny_table_is_all_trained_on_and_has_no_test_score(puremlp, tmp_path):
    write(tmp_path, "a,b,y\n0,0,0\n0,1,1\n1,0,1\n1,1,0\n")
    assert "none were held out" in puremlp("train table.csv").out
    assert json.loads(puremlp("train table.csv --json").out)["test_score"] is None


def test_every_setting_is_an_option_with_the_models_default(puremlp):
    options = (
        "--hidden 4,3 --activation sigmoid,tanh --optimizer momentum --learning-rate 0.5 "
        "--batch-size all --epochs 2 --l2 0.25 --no-scale --init uniform --seed 7 "
        "--output sigmoid --loss squared_error --l1 0.125 --dropout 0.5"
    )
    puremlp(f"{TRAIN} --save m.json {options}")
    asked = Settings(
        [4, 3],
        ["sigmoid", "tanh"],
        "momentum",
        0.5,
        None,
        2,
        0.25,
        False,
        "uniform",
        7,
        "sigmoid",
        "squared_error",
        0.125,
        0.5,
    )
    assert load("m.json").settings_ == asked
    puremlp("train table.csv --label kind --save m.json")
    assert load("m.json").settings_ == Classifier().fit(*read_csv("table.csv", "kind")).settings_


def test_a_finding_comes_with_an_option_to_try(puremlp):
    assert "--learning-rate" in puremlp(TRAIN + " --learning-rate 1e-7").out


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--save table.csv", "would overwrite table.csv"),
        ("--report ./table.csv", "would overwrite table.csv"),
        ("--save out --report out", "would overwrite out"),
        ("--save absent/m.json", "no folder"),
        ("--hidden 1000000000", "Too many weights"),
        ("--hidden wide", "16,8"),
        ("--epochs -1", "epochs must be"),
        ("--label Id --task classification", "not classes"),
        ("--folds 1", "number of folds"),
        ("--folds 3 --test table.csv", "not allowed with"),
        ("--hold-out 20", "such as 0.2"),
        ("--labels table.csv", "use --label."),
        ("--test absent.csv", "No such file"),
    ],
)
def test_a_mistake_is_refused_before_training(puremlp, table, options, message):
    before = table.read_bytes()
    status, out, err = puremlp(f"{TRAIN} {options}")
    assert status != 0
    assert message in err
    assert "Training" not in err
    assert (out, table.read_bytes(), [*table.parent.iterdir()]) == ("", before, [table])


def test_text_from_the_file_stays_text(puremlp, tmp_path):
    nasty = "<script>\x1b[2J"
    write(tmp_path, [[nasty, *HEADER[1:]], *([*r[:3], nasty + r[3]] for r in flowers())])
    _, out, err = puremlp(TRAIN + " --report page.html")
    page = (tmp_path / "page.html").read_text()
    assert "\x1b" not in out + err + page
    assert "<script" not in page
    assert page.count("<svg") >= 3


def test_many_classes_get_a_list_of_mistakes_and_not_a_matrix(puremlp, tmp_path):
    write(tmp_path, [["x", "label"], *([n / 7, n % 15] for n in range(90))])
    assert "Commonest mistakes" in puremlp("train table.csv --epochs 1").out


def test_ctrl_c_still_reports_and_saves(tmp_path):
    line = "-m puremlp train table.csv --label kind --epochs 99999999 --save m.json --report r.html"
    with subprocess.Popen(
        [sys.executable, *line.split()],
        cwd=tmp_path,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        next(line for line in process.stderr if "epoch " in line)
        process.send_signal(signal.SIGINT)
        out, err = process.communicate()
    assert (process.returncode, "Traceback" in err) == (130, False)
    assert "Held-out accuracy" in out
    assert load(tmp_path / "m.json").history_
    assert (tmp_path / "r.html").exists()


@pytest.mark.parametrize(("fold", "kept"), [("fold 1 of 3", "fold 1"), ("fold 3 of 3", "fold 2")])
def test_ctrl_c_among_folds_keeps_the_last_finished_model(puremlp, monkeypatch, fold, kept):
    def step(self, done, total):
        if self.name == fold:
            raise KeyboardInterrupt

    monkeypatch.setattr(ProgressLine, "step", step)
    status, _, err = puremlp(TRAIN + " --folds 3 --save m.json")
    assert (status, f"scored in {kept}" in err) == (130, True)


def test_a_score_that_cannot_exist_is_refused_before_training(puremlp, tmp_path):
    (tmp_path / "rare.csv").write_text("x,label\n" + "0.5,ok\n" * 20 + "0.7,fraud\n")
    assert "'fraud' has one row" in puremlp("train rare.csv --folds 5").err
    (tmp_path / "line.csv").write_text("x,y\n0.1,0.5\n0.2,0.7\n0.3,0.9\n")
    (tmp_path / "one.csv").write_text("x,y\n0.4,1.1\n")
    assert "needs at least two" in puremlp("train line.csv --test one.csv").err


def test_two_labels_make_two_outputs(puremlp, tmp_path):
    adder = [[a, b, a ^ b, a & b] for a in (0, 1) for b in (0, 1)]
    write(tmp_path, [["a", "b", "sum", "carry"], *adder])
    out = puremlp("train table.csv --label sum --label carry --save m.json --report r.html").out
    assert "accuracy: 100.0%" in out and "For carry:" in out
    assert puremlp("predict m.json table.csv").out == "sum,carry\n0,0\n1,0\n1,0\n0,1\n"
    assert "p(sum = 1),p(carry = 1)" in puremlp("predict m.json table.csv --probabilities").out


def test_two_amounts_make_one_regression(puremlp):
    line = "train table.csv --label length --label width --epochs 60 --save m.json --folds 2 --json"
    result = json.loads(puremlp(line + " --keep Id").out)
    assert (result["features"], [*result["by_label"]]) == (3, ["length", "width"])
    assert result["test_score"] > 0.8
    assert puremlp("predict m.json table.csv").out.startswith("length,width\n1.")
    assert "a model for each" in puremlp("train table.csv --label length --label kind").err


@pytest.mark.parametrize("option", ["--save", "--report"])
def test_only_a_file_of_the_same_kind_is_replaced(puremlp, tmp_path, option):
    other = write(tmp_path, "a,b\n1,2\n", "other.csv")
    status, _, err = puremlp(f"{TRAIN} {option} other.csv")
    assert (status, "Training" in err, other.read_text()) == (1, False, "a,b\n1,2\n")
    assert [puremlp(f"{TRAIN} {option} out").status for _ in range(2)] == [0, 0]


def test_a_demo_replaces_only_a_web_page(puremlp):
    assert "it is not a web page" in puremlp("demo xor --report table.csv").err


def test_copies_cannot_raise_the_score(puremlp, tmp_path):
    rng = Random(0)
    rows = [[*(round(rng.random(), 4) for _ in range(8)), rng.choice("ab")] for _ in range(100)]
    write(tmp_path, rows * 3)
    write(tmp_path, [*rows, [*[0.5] * 8, "a"]], "test.csv")
    train = "train table.csv --epochs 60 --l2 0 --json"
    assert json.loads(puremlp(train).out)["test_score"] < 0.75
    assert json.loads(puremlp(train + " --test table.csv").out)["test_score"] is None
    assert "leaves out 100 rows that training has" in puremlp(train + " --test test.csv").err


@pytest.mark.parametrize("options", ["", "--folds 3"])
def test_a_repeated_truth_table_has_no_held_out_score(puremlp, tmp_path, options):
    write(tmp_path, "a,b,y\n" + "0,0,0\n0,1,1\n1,0,1\n1,1,0\n" * 10)
    out = puremlp(f"train table.csv {options}").out
    assert out.startswith("Training accuracy: 100.0% on 40 rows; none were held out, since only 4")


def test_a_remedy_is_an_option(puremlp, tmp_path):
    write(tmp_path, [HEADER, *flowers(), ["n.d.", -200, "clay", "rose"]])
    assert "name it with --missing" in puremlp(TRAIN).err
    assert "2 missing cells" in puremlp(TRAIN + " --missing n.d. --missing -200").err


@pytest.mark.parametrize("closed", ["| true", "2>&1 | true", ">&-", ">&- 2>&-"])
def test_a_closed_output_costs_no_result(tmp_path, closed):
    line = f"'{sys.executable}' -m puremlp {TRAIN} --save m.json --report r.html {closed}"
    err = subprocess.run(line, shell=True, cwd=tmp_path, capture_output=True, text=True).stderr
    assert "Traceback" not in err and "Exception" not in err
    assert load(tmp_path / "m.json").history_ and (tmp_path / "r.html").exists()
