from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from puremlp import Classifier, Layer, Network, PuremlpError, Regressor, datasets, plots
from puremlp.plots.model_view import ModelView, inputs_at
from puremlp.plots.style import BLUE, COLOURS, INK, ORANGE
from puremlp.plots.svg import contours

from .reading import axis_reader, centres, elements, encloses, polylines, texts, words

LEFT_OR_RIGHT = Network([Layer([[4.0, 0.0]], [0.0])], output="sigmoid")


@settings(derandomize=True, deadline=None)
@given(st.lists(st.lists(st.sampled_from([-3, -1, 1, 2]), min_size=5, max_size=5), min_size=2))
def test_contours_enclose_just_the_places_above_the_level(heights):
    loops = contours(heights, 0)
    for r, row in enumerate(heights):
        for c, height in enumerate(row):
            inward = min(max(c, 0.01), 3.99), min(max(r, 0.01), len(heights) - 1.01)
            assert encloses(loops, *inward) == (height > 0)


def test_regions_and_points_lie_where_the_model_and_the_axes_say():
    X, y = datasets.three_class()
    X = [[100 + 20 * a, b - 5] for a, b in X]
    model = Classifier(hidden=[4], epochs=20).fit(X, y)
    picture = plots.decision_regions(model, X, y)
    read, rng = axis_reader(picture), Random(0)
    places = [(rng.uniform(90, 400), rng.uniform(100, 380)) for _ in range(200)]
    chances = model.predict_proba([read(*place) for place in places])
    for k, colour in enumerate(COLOURS[:3]):
        _, region, *_, points = elements(picture, "path", fill=colour)
        for place, p in zip(places, chances):
            if max(p) > 0.55:
                assert encloses(polylines(region), *place) == (p[k] == max(p))
        drawn = [value for centre in centres(points) for value in read(*centre)]
        given_values = [value for x, label in zip(X, y) if label == k for value in x]
        assert drawn == pytest.approx(given_values, abs=0.05)


def test_only_the_mistakes_are_ringed():
    picture = plots.decision_regions(LEFT_OR_RIGHT, [[-1, 0], [1, 1], [2, 3]], [0, 1, 0])
    (ring,) = centres(elements(picture, "path", stroke=INK, fill="none", opacity="0.75")[-1])
    assert axis_reader(picture)(*ring) == pytest.approx((2, 3), abs=0.01)


def test_the_telling_features_are_chosen_unless_others_are_named():
    X, y = datasets.penguins()
    model = Classifier(hidden=[], epochs=2).fit(X, y)
    assert {"bill_length_mm", "flipper_length_mm"} <= set(
        texts(plots.decision_regions(model, X, y))
    )
    assert {"year", "body_mass_g"} <= set(texts(plots.decision_regions(model, X, y, ["year", 4])))
    assert "probability" in texts(plots.decision_regions(model, X, y, ["year"]))
    for features in (["island", "year"], ["year", "year"], [1, 2, 3]):
        with pytest.raises(PuremlpError, match="one or two columns of numbers"):
            plots.decision_regions(model, X, y, features)


def test_an_input_that_is_not_shown_follows_those_that_are():
    network = Network([Layer([[1, 1, 1]], [0])], output="sigmoid")
    X = [[a, a + b, 2 * a - (a + b) + 7] for a in range(4) for b in range(3)]
    view = ModelView(network, X, [0] * len(X))
    (record,) = inputs_at([[10, -1]], view.features[:2], view.inputs)
    assert record == pytest.approx([10, -1, 28])


def test_many_records_are_sampled_and_the_picture_says_so():
    picture = plots.decision_regions(LEFT_OR_RIGHT, *datasets.moons(20_000))
    assert "1,000 of 20,000" in words(picture)
    assert len(picture.svg) < 120_000


def test_one_record_and_an_unknown_class_can_be_drawn():
    assert "x2" in texts(plots.decision_regions(LEFT_OR_RIGHT, [[3, 3]], [1]))
    assert "not trained on" in words(
        plots.decision_regions(LEFT_OR_RIGHT, [[0, 0], [1, 1]], [1, 5])
    )


def test_the_wrong_kind_of_model_or_data_is_refused():
    X, y = datasets.xor()
    for draw, model, rows, labels, message in [
        (plots.decision_regions, Regressor(epochs=1).fit(X, y), X, y, "regression_fit"),
        (plots.regression_fit, Classifier(epochs=1).fit(X, y), X, y, "decision_regions"),
        (plots.decision_regions, "model", X, y, "not a str"),
        (plots.decision_regions, LEFT_OR_RIGHT, [[1, 2, 3]], [0], "2 features"),
        (plots.decision_regions, LEFT_OR_RIGHT, X, list("abba"), "labels are like 0"),
        (plots.decision_regions, LEFT_OR_RIGHT, [[1e308, 0]], [0], "overflow"),
    ]:
        with pytest.raises(PuremlpError, match=message):
            draw(model, rows, labels)


def test_a_fit_to_one_feature_is_the_models_curve_in_the_datas_units():
    X, y = datasets.sine()
    X, y = [[50 + 10 * x] for (x,) in X], [300 + 100 * t for t in y]
    model = Regressor(epochs=10).fit(X, y)
    picture = plots.regression_fit(model, X, y)
    (curve,) = polylines(elements(picture, "path", stroke=ORANGE)[-1])
    xs, ys = zip(*(axis_reader(picture)(*point) for point in curve))
    assert ys == pytest.approx(model.predict([[x] for x in xs]), abs=0.5)


def test_a_fit_to_more_features_is_predicted_against_actual():
    network = Network([Layer([[0, 0], [1, 2]], [0, 0])], output="identity")
    picture = plots.regression_fit(network, [[1, 1], [0, 4]], [[0, 5], [0, 6]], target=1)
    points = centres(elements(picture, "path", fill=BLUE)[-1])
    values = [value for point in points for value in axis_reader(picture)(*point)]
    assert values == pytest.approx([5, 3, 6, 8], abs=0.01)
