import re

from puremlp import Layer, Network
from puremlp.plots import terminal

ABOVE_OR_BELOW = Network([Layer([[0.0, 1.0]], [0.0])], output="sigmoid")
POINTS = [[-1.0, -1.0], [1.0, 1.0]], [0, 1]


def test_regions_have_x2_upward_and_x1_to_the_right():
    rows = terminal.regions(ABOVE_OR_BELOW, *POINTS, colour=False).split("\n")[1:20]
    rows = [row[8:-1] for row in rows]
    assert (set(rows[0]), set(rows[-1])) == ({"░"}, {"·"})
    assert (rows[3].index("1"), rows[15].index("0")) == (48, 8)


def test_colour_keeps_the_frame_straight_and_ends_with_each_line():
    for line in terminal.regions(ABOVE_OR_BELOW, *POINTS, colour=True).split("\n")[1:20]:
        assert line.endswith("\x1b[0m│")
        assert len(re.sub(r"\x1b\[[\d;]+m", "", line)) == 66


def test_an_image_is_drawn_row_after_row():
    lines = terminal.image([0, 8, 4, 0], colour=False).split("\n")
    assert lines[1] == "│" + " " * 12 + "█" * 12 + "│"
    assert lines[-2] == "│" + "▒" * 12 + " " * 12 + "│"


def test_a_loss_above_the_first_runs_off_the_end_of_its_bar():
    assert terminal.bar(1) == "█" * 40
    assert terminal.bar(1e9) == "█" * 40 + "▶"
