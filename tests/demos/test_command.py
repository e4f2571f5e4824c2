import gzip
import itertools
import re
import struct
import sys
from random import Random

import pytest

from puremlp.cli.main import main
from puremlp.demos import digits, terminal, xor


@pytest.fixture
def demo(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(words, status=0):
        assert main(["demo", *words.split()]) == status
        out, err = capsys.readouterr()
        return err if status else out

    return run


def losses(out):
    return [float(loss) for loss in re.findall(r"%\s+(\d+\.\d{4})  ", out)]


def score(out, name="Held-out"):
    return float(re.search(name + r" accuracy: ([\d.]+)%", out)[1])


def bars(count, seed=0):
    """4 × 4 images, in which the label says which row is bright."""
    rng = Random(seed)
    labels = [rng.randrange(4) for _ in range(count)]
    return [(k, [255 if i // 4 == k else rng.randrange(40) for i in range(16)]) for k in labels]


def write_csv(path, examples, header=""):
    path.write_text(header + "".join(f"{k},{','.join(map(str, x))}\n" for k, x in examples))


def write_idx(folder, name, examples):
    labels, images = zip(*examples)
    pixels = struct.pack(">4I", 0x803, len(images), 4, 4) + bytes(itertools.chain(*images))
    (folder / f"{name}-images-idx3-ubyte.gz").write_bytes(gzip.compress(pixels))
    classes = struct.pack(">2I", 0x801, len(labels)) + bytes(labels)
    (folder / f"{name}-labels-idx1-ubyte.gz").write_bytes(gzip.compress(classes))


def test_xor_is_solved(demo):
    out = demo("xor")
    assert re.findall(r"^  (\d)  (\d) .* (\d) +\d$", out, re.M) == [
        ("0", "0", "0"), ("0", "1", "1"), ("1", "0", "1"), ("1", "1", "0")
    ]  # fmt: skip
    assert losses(out)[-1] < 0.02 < losses(out)[0]
    assert "All four rows are right" in out
    assert "\x1b" not in out


def test_xor_owns_up_when_it_is_not_solved(demo):
    assert "Not solved" in demo("xor --epochs 1")


def test_three_class_learns(demo):
    out = demo("three-class")
    assert losses(out) == sorted(losses(out), reverse=True)
    assert len(losses(out)) == 11
    assert score(out) > 95


@pytest.mark.slow
def test_digits_learns_with_its_defaults(demo):
    out = demo("digits")
    assert score(out) > 92
    assert re.search(r"┘\nPredicted \d, actual \d", out)


@pytest.mark.parametrize(
    ("words", "pictures"),
    [("xor", 4), ("three-class --epochs 2", 4), ("digits --images 20 --iterations 2", 5)],
)
def test_a_report_gathers_the_pictures(demo, tmp_path, words, pictures):
    demo(words + " --report page.html")
    assert (tmp_path / "page.html").read_text("utf-8").count("<svg") == pictures


def test_the_seed_decides_the_run(demo):
    first, again, other = (demo(f"xor --epochs 20 --seed {seed}") for seed in (1, 1, 2))
    assert first == again != other


def test_csv_and_idx_give_the_same_run_by_the_tutorials_recipe(demo, tmp_path):
    write_csv(tmp_path / "bare.csv", bars(30))
    header = ",".join(["label", *(f"pixel{i}" for i in range(16))]) + "\n"
    write_csv(tmp_path / "named.csv", bars(30), header)
    write_idx(tmp_path, "train", bars(30))
    out = demo("digits --data bare.csv --learning-rate 0.1 --iterations 500")
    for data in ("named.csv", "train-images-idx3-ubyte.gz", "."):
        assert demo(f"digits --data {data}") == out
    assert "trained on 20 images" in out
    assert score(out) == 100


def test_test_images_are_scored_by_their_own_labels(demo, tmp_path):
    write_idx(tmp_path, "train", bars(30))
    write_idx(tmp_path, "t10k", bars(12, seed=1))
    write_csv(tmp_path / "wrong.csv", [(k + 1, x) for k, x in bars(12, seed=1)])
    assert score(demo("digits --data ."), "Test") == 100
    assert score(demo("digits --data . --test wrong.csv"), "Test") == 0


def test_a_large_file_holds_out_a_thousand_images_that_training_never_sees(tmp_path, monkeypatch):
    write_idx(tmp_path, "train", bars(4000))
    prepared, prepare = [], digits.prepare
    monkeypatch.setattr(digits, "prepare", lambda *given: prepared.append(given) or prepare(*given))
    digits.main(tmp_path, images=2500, iterations=1)
    (training, divisor), (held_out, _) = prepared
    assert (len(training), len(held_out), divisor) == (2500, 1000, 255)
    assert set(training).isdisjoint(held_out)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("xor --epochs 0", "number of epochs"),
        ("three-class --learning-rate nan", "learning rate"),
        ("digits --images -1", "number of images"),
        ("digits --data missing.csv", "missing.csv"),
        ("digits --data empty", "holds no train-images"),
        ("digits --data table.csv", "do not make a square"),
        ("digits --data letters.csv", "not a digit"),
        ("digits --data negative.csv", "not a number from 0"),
        ("digits --test bars.csv", "have 16 pixels"),
        ("xor --report nowhere/page.html", "no folder"),
        ("digits --data bars.csv --report bars.csv", "would overwrite"),
        ("digits --data . --report train-labels-idx1-ubyte.gz", "would overwrite"),
    ],
)
def test_a_mistake_gets_one_message(demo, tmp_path, words, message):
    (tmp_path / "empty").mkdir()
    write_idx(tmp_path, "train", bars(6))
    write_csv(tmp_path / "bars.csv", bars(6))
    write_csv(tmp_path / "table.csv", [(k, x[:3]) for k, x in bars(6)])
    write_csv(tmp_path / "letters.csv", [(k + 20, x) for k, x in bars(6)])
    write_csv(tmp_path / "negative.csv", [(k, [-1, *x[1:]]) for k, x in bars(6)])
    assert message in demo(words, status=1)


def test_an_overflow_is_named():
    with pytest.raises(ValueError, match="overflowed by epoch 3"):
        terminal.LossTable("epoch", 5).report(3, float("nan"), 0.5)


def test_a_long_run_says_how_long(monkeypatch, capsys):
    monkeypatch.setattr(terminal, "monotonic", itertools.count(step=6).__next__)
    xor.main(epochs=50)
    assert "about 5 min left" in capsys.readouterr().err


@pytest.mark.parametrize(("no_color", "coloured"), [("", True), ("1", False)])
def test_a_terminal_gets_colour_unless_it_declines(demo, monkeypatch, no_color, coloured):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm-256color")
    monkeypatch.setenv("NO_COLOR", no_color)
    assert ("\x1b[" in demo("xor --epochs 1")) == coloured


def test_a_run_shows_its_pictures_in_a_notebook():
    run = xor.main()
    assert repr(run) == "<XOR demo: training accuracy 100.0%>"
    assert run._repr_html_().count("<svg") == 4
