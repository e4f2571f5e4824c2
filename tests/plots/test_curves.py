import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from puremlp import Classifier, PuremlpError, Regressor, datasets, plots
from puremlp.plots.style import BLUE, ORANGE
from puremlp.training.loop import Epoch

from .reading import axis_reader, elements, polylines, texts, words


def line(picture, colour=BLUE):
    return polylines(elements(picture, "path", stroke=colour)[-1])


def test_the_axes_read_back_the_values():
    picture = plots.line_chart({"list": [5, -3, 8], "square": lambda x: x * x}, x=[-2, 1, 3])
    read = axis_reader(picture)
    for colour, expected in [(BLUE, [-2, 5, 1, -3, 3, 8]), (ORANGE, [-2, 4, 1, 1, 3, 9])]:
        (points,) = line(picture, colour)
        assert [v for point in points for v in read(*point)] == pytest.approx(expected, abs=0.02)


def test_a_log_axis_spaces_powers_of_ten_evenly():
    picture = plots.line_chart({"error": [1, 1e-2, 1e-4]}, log_y=True)
    (_, a), (_, b), (_, c) = line(picture)[0]
    assert b - a == pytest.approx(c - b, abs=0.2)
    assert {"1", "0.01", "0.0001"} <= set(texts(picture))


@pytest.mark.parametrize("gap", [None, math.nan, math.inf, 0.0])
def test_a_value_with_no_place_leaves_a_gap(gap):
    picture = plots.line_chart({"loss": [1, 2, gap, 3, 4]}, log_y=True)
    assert list(map(len, line(picture))) == [2, 2]


def test_a_long_line_is_thinned_but_keeps_its_spike():
    picture = plots.line_chart({"loss": [9.0 if n == 12_345 else 1.0 for n in range(50_000)]})
    (points,) = line(picture)
    assert len(points) < 1000
    _, peak = axis_reader(picture)(*min(points, key=lambda point: point[1]))
    assert peak == pytest.approx(9, 0.01)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.lists(st.tuples(st.floats(), st.floats()), min_size=1, max_size=4), st.booleans())
def test_any_numbers_stay_inside_the_picture(points, log):
    x, y = zip(*points)
    picture = plots.line_chart({"y": y}, x, log_x=log, log_y=log)
    assert all(0 < x < 420 and 0 < y < 350 for run in line(picture) for x, y in run)


@pytest.mark.parametrize(
    ("series", "x", "message"),
    [
        ([1, 2], None, "named lines"),
        ({"a": [1, 2]}, [1, 2, 3], "has 2 values, but x has 3"),
        ({"a": math.sin}, None, "needs a list x"),
        ({"a": ["one"]}, None, "nothing but numbers"),
        ({"a": 3}, None, "must be a list"),
    ],
)
def test_a_bad_line_is_refused(series, x, message):
    with pytest.raises(PuremlpError, match=message):
        plots.line_chart(series, x)


def test_the_score_is_named_for_the_task():
    classifier = Classifier(epochs=1).fit(*datasets.xor(), held_out=datasets.xor())
    assert {"accuracy", "training", "held out"} <= set(texts(plots.learning_curves(classifier)))
    regressor = plots.learning_curves(Regressor(epochs=3).fit(*datasets.sine()))
    assert "R²" in words(regressor)
    assert "held out" not in texts(regressor)


def test_the_lowest_held_out_loss_is_marked_only_after_a_rise():
    def history(held_out):
        return [Epoch(n, 1 / n, 0.9, loss, 0.8) for n, loss in enumerate(held_out, 1)]

    assert "lowest" in words(plots.learning_curves(history([0.9, 0.4, 0.7])))
    assert "lowest" not in words(plots.learning_curves(history([0.9, 0.5, 0.4])))


@pytest.mark.parametrize("nothing", [[], [0.5, 0.4], Classifier()])
def test_learning_curves_need_a_history(nothing):
    with pytest.raises(PuremlpError, match=r"history|call fit"):
        plots.learning_curves(nothing)
