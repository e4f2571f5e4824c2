import math
from random import Random
from statistics import fmean, pvariance

import pytest
from hypothesis import given

from puremlp import Layer, Network, PuremlpError
from puremlp.core.activations import ELEMENTWISE
from puremlp.core.losses import LOSSES
from puremlp.core.network import fan_in_layers, flatten, name_of, unflatten, uniform_layers
from puremlp.core.shapes import shape

from .strategies import LOG_COSH, SINE, problems

LAYERS = [Layer([[1, 2], [3, 4], [5, 6]], [7, 8, 9]), Layer([[10, 11, 12]], [13])]


def test_uniform_layers():
    layers = uniform_layers([30, 200, 3], Random(0))
    assert [(shape(W), len(b)) for W, b in layers] == [((200, 30), 200), ((3, 200), 3)]
    for values in ([w for row in layers[0].W for w in row], layers[0].b):
        assert -0.5 < min(values) < -0.45 and 0.45 < max(values) < 0.5
    assert layers == uniform_layers([30, 200, 3], Random(0))


def test_fan_in_layers():
    for (W, b), inputs in zip(fan_in_layers([200, 50, 100], Random(0)), [200, 50], strict=True):
        weights = [w for row in W for w in row]
        assert shape(W) == (len(b), inputs)
        assert pvariance(b) == pytest.approx(1 / inputs, rel=0.3)
        assert pvariance(weights) == pytest.approx(1 / inputs, rel=0.05)
        assert fmean(weights) == pytest.approx(0, abs=0.01)


def test_flatten():
    assert flatten(LAYERS) == list(range(1, 14))


@given(problems("softmax", "cross_entropy"))
def test_unflatten(case):
    layers = case.network.layers
    theta = flatten(layers)
    assert unflatten(theta, layers) == layers
    with pytest.raises(PuremlpError, match=f"hold {len(theta)} weights and biases"):
        unflatten([*theta, 0.0], layers)


def test_a_network_describes_itself():
    network = Network(LAYERS, "relu", "sigmoid")
    assert network.sizes == [2, 3, 1]
    assert network.activations == ["relu", "sigmoid"]
    assert (
        repr(network) == "<Network 2-3-1, hidden relu, output sigmoid, loss binary_cross_entropy>"
    )


def test_the_loss_defaults_to_the_one_that_suits_the_output():
    network = Network(LAYERS[:1])
    assert (network.hidden, network.output, network.loss) == ("tanh", "softmax", "cross_entropy")
    assert Network(LAYERS, output="identity").loss == "squared_error"


def test_a_network_copies_its_layers():
    Network(LAYERS[:1]).layers[0].W[0][0] = 99
    assert LAYERS[0].W[0][0] == 1


@pytest.mark.parametrize(
    ("layers", "options", "message"),
    [
        ([], {}, "at least one layer"),
        ([Layer([1, 2], [0])], {}, "list of rows"),
        ([Layer([[1, 2]], [[0]])], {}, "flat list"),
        ([Layer([[1, 2], [3]], [0, 0])], {}, "Layer 1's W is not a matrix"),
        ([Layer(LAYERS[0].W, [0, 0])], {}, "Layer 1 has 3 rows .* but 2 biases"),
        ([LAYERS[0], LAYERS[0]], {}, "Layer 2 has 2 columns .* layer 1 has 3 units"),
        ([LAYERS[0], Layer([[1, 2, math.inf]], [0])], {}, "Layer 2 holds infinity"),
        (LAYERS, {"hidden": "softmax"}, "hidden activation must be 'tanh' or 'relu'"),
        (LAYERS, {"output": "swish"}, "output activation .* not 'swish'"),
        (LAYERS, {"hidden": ["relu", "tanh"]}, "one for each: 1, not 2"),
        (LAYERS, {"hidden": math.sin}, r"an Activation\(g, g_prime\)"),
        (LAYERS, {}, "Softmax of one unit"),
        (LAYERS, {"loss": "hinge"}, "loss must be"),
        (
            LAYERS,
            {"output": "relu", "loss": "cross_entropy"},
            "'cross_entropy', .* 'softmax', not 'relu'",
        ),
    ],
)
def test_a_malformed_network_is_refused(layers, options, message):
    with pytest.raises(PuremlpError, match=message):
        Network(layers, **options)


def test_name_of():
    parts = ["relu", SINE, LOG_COSH, ["tanh", SINE], flatten]
    assert [*map(name_of, parts)] == ["relu", "sin", "custom", "tanh/sin", "flatten"]


def test_a_built_in_part_given_as_a_value_is_the_same_as_its_name():
    network = Network(
        LAYERS, [ELEMENTWISE["relu"]], ELEMENTWISE["sigmoid"], LOSSES["binary_cross_entropy"]
    )
    assert (network.activations, network.loss) == (["relu", "sigmoid"], "binary_cross_entropy")
    assert network.from_logits


def test_one_parameter_is_changed_in_a_copy():
    network = Network(LAYERS, output="identity")
    assert flatten(network.with_parameter(7, 0.5).layers) == [*range(1, 8), 0.5, *range(9, 14)]
    assert network.layers == LAYERS
