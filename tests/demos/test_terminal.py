import ctypes
import re
import sys
from types import SimpleNamespace

import pytest

from puremlp import Layer, Network
from puremlp.demos import terminal

ABOVE_OR_BELOW = Network([Layer([[0.0, 1.0]], [0.0])], output="sigmoid")
POINTS = [[-1.0, -1.0], [1.0, 1.0]], [0, 1]


def test_regions_have_x2_upward_and_x1_to_the_right():
    rows = terminal.regions(ABOVE_OR_BELOW, *POINTS).split("\n")[1:20]
    rows = [row[8:-1] for row in rows]
    assert (set(rows[0]), set(rows[-1])) == ({"░"}, {"·"})
    assert (rows[3].index("1"), rows[15].index("0")) == (48, 8)


def test_colour_keeps_the_frame_straight_and_ends_with_each_line(monkeypatch):
    monkeypatch.setattr(terminal, "has_colour", lambda: True)
    for line in terminal.regions(ABOVE_OR_BELOW, *POINTS).split("\n")[1:20]:
        assert line.endswith("\x1b[0m│")
        assert len(re.sub(r"\x1b\[[\d;]+m", "", line)) == 66


def test_an_image_is_drawn_row_after_row():
    lines = terminal.image([0, 8, 4, 0]).split("\n")
    assert lines[1] == "│" + " " * 12 + "█" * 12 + "│"
    assert lines[-2] == "│" + "▒" * 12 + " " * 12 + "│"


def test_a_loss_above_the_first_runs_off_the_end_of_its_bar():
    assert terminal.bar(1) == "█" * 40
    assert terminal.bar(1e9) == "█" * 40 + "▶"


@pytest.mark.parametrize(
    ("platform", "console_agrees", "coloured"),
    [("win32", 1, True), ("win32", 0, False), ("linux", 1, False)],
)
def test_without_term_only_a_windows_console_has_colour(
    capsys, monkeypatch, platform, console_agrees, coloured
):
    kernel32 = SimpleNamespace(GetStdHandle=abs, SetConsoleMode=lambda *_: console_agrees)
    monkeypatch.setattr(ctypes, "windll", SimpleNamespace(kernel32=kernel32), raising=False)
    monkeypatch.setattr(sys, "platform", platform)
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    for name in ("TERM", "NO_COLOR"):
        monkeypatch.delenv(name, raising=False)
    assert terminal.has_colour() == coloured
