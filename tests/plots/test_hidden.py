import numpy
import pytest

from puremlp import Classifier, Layer, Network, PuremlpError, Regressor, datasets, plots
from puremlp.plots.style import COLOURS, INK, LOW_TO_HIGH

from .reading import axis_reader, centres, elements, texts, words

X, KINDS = datasets.iris()


def points(picture, colour=COLOURS[0]):
    read = axis_reader(picture)
    return numpy.array([read(*at) for at in centres(elements(picture, "path", fill=colour)[-1])])


@pytest.fixture(scope="module")
def autoencoder():
    return Regressor([6, 2, 5], ["relu", "tanh", "leaky_relu"], epochs=5).fit(X, X)


@pytest.mark.parametrize(
    ("options", "layer", "units"), [({}, 1, [0, 1]), ({"layer": 2, "units": [4, 1]}, 2, [4, 1])]
)
def test_each_record_stands_at_its_activations_in_its_labels_colour(
    autoencoder, options, layer, units
):
    picture = plots.hidden_activations(autoencoder, X, KINDS, **options)
    A = numpy.array(autoencoder.activations(X)[layer])[:, units]
    for kind, colour in zip(sorted(set(KINDS)), COLOURS):
        assert points(picture, colour) == pytest.approx(A[numpy.array(KINDS) == kind], abs=0.01)


def test_a_wide_layer_is_shown_by_its_principal_components(autoencoder):
    picture = plots.hidden_activations(autoencoder, X, layer=0)
    A = numpy.array(autoencoder.activations(X)[0])
    U, S, _ = numpy.linalg.svd(A - A.mean(axis=0), full_matrices=False)
    assert abs(points(picture)) == pytest.approx(abs(U * S)[:, :2], abs=0.02)
    assert f"keeps {sum(S[:2] ** 2) / sum(S**2):.0%}" in words(picture)


def test_one_unit_is_spread_out_by_record(autoencoder):
    drawn = points(plots.hidden_activations(autoencoder, X, units=1))
    assert drawn[:, 0] == pytest.approx([a for _, a in autoencoder.activations(X)[1]], abs=0.01)
    assert drawn[:, 1] == pytest.approx(range(len(X)), abs=0.1)


def test_measurements_are_cut_into_ranges(autoencoder):
    picture = plots.hidden_activations(autoencoder, X, [n / 10 for n in range(1, 151)])
    assert {"0.1 to 3", "12 to 15"} <= set(texts(picture))
    assert [len(points(picture, colour)) for colour in LOW_TO_HIGH] == [30] * 5


@pytest.mark.parametrize("gap", [None, float("nan")])
def test_records_with_no_label_share_one_key(autoencoder, gap):
    for values in ([1.0] * 140, [n / 7 for n in range(140)]):
        picture = plots.hidden_activations(autoencoder, X, numpy.array([gap] * 10 + values))
        assert texts(picture).count("no label") == 1
        assert len(centres(elements(picture, "path", fill="none", stroke=INK)[-1])) == 10


def test_several_labels_are_coloured_by_combination_unless_there_are_too_many(autoencoder):
    flags = [[n % 2, n < 9] for n in range(len(X))]
    assert {"0, 0", "1, 1"} <= set(texts(plots.hidden_activations(autoencoder, X, flags)))
    assert "too many" in words(plots.hidden_activations(autoencoder, X, X))


def test_a_class_keeps_its_colour_where_others_are_absent():
    model = Classifier([2], epochs=1).fit(X, KINDS)
    assert len(points(plots.hidden_activations(model, X[-7:], KINDS[-7:]), COLOURS[2])) == 7


def test_a_dead_layer_is_one_point():
    dead = Network([Layer([[0.0]] * 3, [0] * 3), Layer([[1, 1, 1]], [0])], "relu", "sigmoid")
    picture = plots.hidden_activations(dead, [[1], [2]])
    assert points(picture) == pytest.approx(numpy.zeros((2, 2)), abs=0.01)
    assert "do not vary" in words(picture)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"layer": 3}, "the last is 2"),
        ({"layer": "code"}, "whole number"),
        ({"units": [0, 2]}, "the last is 1"),
        ({"units": [0, 1, 1]}, "one or two"),
        ({"y": [1, 2]}, "2 entries"),
    ],
)
def test_a_bad_choice_is_refused(autoencoder, options, message):
    with pytest.raises(PuremlpError, match=message):
        plots.hidden_activations(autoencoder, X, **options)


def test_a_network_needs_a_hidden_layer():
    with pytest.raises(PuremlpError, match="no hidden layer"):
        plots.hidden_activations(Classifier([], epochs=0).fit(X, KINDS), X)
