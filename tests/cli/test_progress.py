import sys

import pytest

from puremlp.training.loop import Epoch
from puremlp.training.progress import ProgressLine


def run(asked, epochs, seconds_per_epoch, later=0):
    """Follow a run of 10 steps an epoch, by a clock that only the steps move."""
    now = 0.0
    progress = ProgressLine("", asked, later, clock=lambda: now)

    def training():
        nonlocal now
        for number in range(1, epochs + 1):
            for step in range(1, 11):
                now += seconds_per_epoch / 10
                progress.step(step, 10)
            yield Epoch(number, 1 / number, 0.5)

    assert len([*progress.follow(training())]) == epochs


@pytest.mark.parametrize(
    ("asked", "seconds", "later", "first_line_ends"),
    [
        (4, 20, 0, "epoch 1 of 4 (10%), 78 s left"),
        (2, 20, 1, "epoch 1 of 2 (10%), 78 s left"),
        (None, 20, 0, "epoch 1 (10%), 18 s left in this epoch"),
    ],
)
def test_the_time_left_is_what_is_known(capsys, asked, seconds, later, first_line_ends):
    run(asked, 2, seconds, later)
    assert capsys.readouterr().err.splitlines()[0].endswith(first_line_ends)


def test_a_log_gets_a_few_plain_lines(capsys):
    run(None, 500, 0.5)
    err = capsys.readouterr().err
    assert "at most" in err
    assert "\r" not in err
    assert 3 <= err.count("\n") <= 8


def test_a_terminal_gets_one_updating_line(capsys, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    run(20, 20, 0.5)
    err = capsys.readouterr().err
    assert (err.count("\n"), err.count("\r") > 20) == (1, True)
    assert err.endswith("\r  20 epochs in 10 s, loss 0.05\n")
