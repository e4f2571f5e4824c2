import math
from random import Random

import numpy as np
import pytest
from scipy import ndimage

from docs.assets.live.python import draw
from docs.tooling.digit_model import MODEL, distorted
from puremlp import PuremlpError, load
from puremlp.data.handwriting import SIDE, _thinned, draw_strokes, prepare_digit

from ..pen import DIGITS, placed


def prepared(digit, size=80, left=10, top=10, pen=4, side=140):
    return prepare_digit(draw_strokes(placed(DIGITS[digit], size, left, top), side, pen))


def nearest(inputs):
    return min(range(10), key=lambda digit: math.dist(inputs, prepared(digit)))


@pytest.mark.parametrize(
    "options",
    [
        {"size": 24, "left": 110, "top": 5, "pen": 1},
        {"size": 125, "left": 5, "top": 5, "pen": 1},
        {"size": 110, "pen": 13},
    ],
)
def test_size_place_and_pen_matter_less_than_the_digit(options):
    assert [nearest(prepared(digit, **options)) for digit in range(10)] == [*range(10)]


def test_the_place_and_the_paper_do_not_matter_at_all():
    image = draw_strokes(placed(DIGITS[5], 50, 10, 10), 70)
    expected = prepare_digit(image)
    assert prepare_digit([[0] * 200 + row for row in image]) == expected
    assert prepare_digit([bytes(230 - round(200 * v) for v in row) for row in image]) == expected
    assert prepare_digit(np.array(image, dtype="uint8") * 255) == expected
    assert prepare_digit(np.array(image) > 0) == expected


def test_the_result_is_centred_and_ten_pixels_tall():
    image = np.reshape(prepared(8), (SIDE, SIDE))
    assert image.min() == 0 and 0.9 < image.max() <= 1
    assert ndimage.center_of_mass(image) == pytest.approx((6.5, 6.5), abs=0.3)
    assert np.ptp(np.nonzero(image > 0.6)[0]) in (9, 10, 11)


def test_a_leaning_line_is_set_upright_and_a_dash_is_not():
    def box(stroke):
        image = np.reshape(prepare_digit(draw_strokes([stroke])), (SIDE, SIDE))
        return [len(set(places)) for places in np.nonzero(image > 0.3)]

    assert box([(70, 10), (30, 90)]) == [12, 2]
    height, width = box([(10, 50), (90, 54)])
    assert height <= 3 and width >= 11


def test_thinning_keeps_every_piece_and_every_loop():
    def pieces_and_loops(cells):
        image = np.zeros((14, 14), dtype=bool)
        for x, y in cells:
            image[y + 1, x + 1] = True
        return ndimage.label(image, np.ones((3, 3)))[1], ndimage.label(~image)[1]

    rng = Random(0)
    for _ in range(200):
        share = rng.random()
        ink = {(x, y) for x in range(12) for y in range(12) if rng.random() < share}
        line = _thinned(ink)
        assert line <= ink and pieces_and_loops(line) == pieces_and_loops(ink)
    assert {x for x, _ in _thinned({(x, y) for x in range(5) for y in range(20)})} == {2}


def test_a_dot_is_a_dot_in_the_middle():
    image = np.reshape(prepare_digit(draw_strokes([[(3, 90)]], pen=1)), (SIDE, SIDE))
    assert np.argwhere(image).tolist() == [[6, 6], [6, 7], [7, 6], [7, 7]]


@pytest.mark.parametrize(
    "image",
    [
        [],
        [[]],
        [0, 1, 0],
        [[0, 1], [0]],
        [[(0, 0, 0)]],
        [[0, math.nan]],
        [[0, None]],
        "a.png",
        None,
    ],
)
def test_what_is_no_image_is_refused(image):
    with pytest.raises(PuremlpError, match="equally long rows"):
        prepare_digit(image)


def test_a_blank_image_is_refused():
    with pytest.raises(PuremlpError, match="blank"):
        prepare_digit([[255] * 5] * 5)


def test_strokes_are_joined_up_widened_and_cut_at_the_edge():
    assert draw_strokes([[(0, 0), (5, 5)], []], side=3, pen=1) == [[1, 0, 0], [0, 1, 0], [0, 0, 1]]
    assert draw_strokes([[(1, 1)]], side=3, pen=2) == [[0, 1, 0], [1, 1, 1], [0, 1, 0]]


@pytest.mark.parametrize("strokes", [[(1, 2), (3, 4)], [[(1, 2, 3)]], [[(0, math.inf)]], None])
def test_what_is_no_list_of_strokes_is_refused(strokes):
    with pytest.raises(PuremlpError, match="Each stroke is a list of points"):
        draw_strokes(strokes)


# The page's model


@pytest.fixture
def reader():
    return draw.Reader(MODEL.read_text(encoding="utf-8"))


def answers(reader):
    readings = [reader.read(placed(strokes, 90, 20, 20), 5) for strokes in DIGITS]
    return [np.argmax(reading["probabilities"]) for reading in readings]


def teach(reader, strokes, digit):
    assert any(reader.learn(strokes, 5, digit)["learned"] for _ in range(40))


@pytest.mark.parametrize(("size", "pen"), [(30, 2), (70, 5), (120, 2), (120, 12)])
def test_the_model_reads_digits_that_it_never_saw(size, pen):
    inputs = [prepared(digit, size, pen=pen) for digit in range(10)]
    assert load(MODEL).predict(inputs) == [*range(10)]


def test_a_distorted_training_image_is_the_same_digit():
    rng = Random(0)
    images = [draw_strokes(placed(strokes, 20, 4, 4), 28, 2) for strokes in DIGITS]
    flat = [[255 * pixel for row in image for pixel in row] for image in images]
    inputs = [prepare_digit(distorted(image, rng)) for image in flat]
    assert load(MODEL).score(inputs, range(10)) >= 0.9


CROSS = [[(30, 30), (110, 110)], [(110, 30), (30, 110)]]
VEE = [[(30, 30), (70, 110), (110, 30)]]


@pytest.mark.slow
def test_corrections_are_learned_and_nothing_is_forgotten(reader):
    teach(reader, CROSS, 0)
    teach(reader, VEE, 5)
    assert np.argmax(reader.read(CROSS, 5)["probabilities"]) == 0
    assert answers(reader) == [*range(10)]


def test_a_change_of_mind_replaces_a_correction(reader):
    teach(reader, CROSS, 3)
    teach(reader, CROSS, 6)
    assert reader.read(CROSS, 5)["corrections"] == 1
