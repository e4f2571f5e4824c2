"""What a worked example says, and in what order, whatever the format."""

import math
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import Literal, NamedTuple

from ...core import scalar
from ...core.activations import LEAK
from ...core.network import Layer, flatten, unflatten
from ...core.optimizers import gradient_descent
from ...core.shapes import Vector
from .problem import Parameter
from .recording import TEXT, Name, Phrase, Symbol
from .working import ALPHA, E, Equation, Group, Working, ends, partial, require_finite, spelled

TABLE_UNITS = 6  # side by side in a table of weights: more would not fit across a page
DRAWN_UNITS, DRAWN_LAYERS = 6, 12  # the most that a diagram has room for


class Code(str):
    """Words to set in a typewriter face."""


Piece = str | Name | float
Sentence = Sequence[Piece]
Detail = Literal["working", "blanks", "answers"]


class Heading(NamedTuple):
    level: int
    text: str
    new_page: bool = False


class Paragraph(NamedTuple):
    sentence: Sentence


class Table(NamedTuple):
    """The first row is the header. A cell of nothing but words may be a string."""

    rows: list[list[Sentence]]


class Diagram(NamedTuple):
    """The inputs, and then each layer's units. None stands for those of a wide layer's middle."""

    columns: list[list[Symbol | None]]


class Section(NamedTuple):
    """The forward pass, say, and how much of its equations to show."""

    title: str
    groups: list[Group]
    detail: Detail = "working"

    @property
    def equations(self) -> list[Equation]:
        return [equation for group in self.groups for equation in group.equations]


Block = Heading | Paragraph | Table | Diagram | Section


def say(words: str, *pieces: Piece) -> list[Piece]:
    """The words, with one piece in the place of each {}."""
    first, *rest = words.split("{}")
    return [first, *(part for pair in zip(pieces, rest, strict=True) for part in pair)]


STAGES = {
    "forward": "Forward pass",
    "loss": "Loss",
    "delta": "Backward pass",
    "gradient": "Gradients",
    "update": "Update",
}

NAME_LINE = Paragraph(["Name: ", Phrase("blank")])

S, t, y, z, delta = map(Symbol, "Styzδ")
_DELTA = say("A unit's {} is {}. ", delta, partial(E, z))
_TOTAL = say("{} is the total of the exponentials of the weighted sums.", S)
_FROM_Z = say("Since {} may round to 0 or 1 here, this form of the loss works from {}.", y, z)

# What each group is for, by its topic or else by the name of its function.
PURPOSES: dict[str, Sentence] = {
    "weighted_sum": "A unit multiplies each input by its weight, and adds its bias.",
    "tanh": say("The function tanh squeezes each sum to between {} and 1.", -1.0),
    "relu": "ReLU keeps a positive sum, and turns any other into 0.",
    "leaky_relu": f"Leaky ReLU keeps a positive sum, and multiplies any other by {LEAK}.",
    "sigmoid": "The sigmoid squeezes each sum to between 0 and 1.",
    "identity": "The identity passes each sum on as it is.",
    "own activation": "Your own activation is applied to each sum.",
    "total": _TOTAL,
    "shifted total": [*_TOTAL, " Taking the largest sum from each first prevents overflow."],
    "softmax": say("Softmax divides each exponential by {}, to give probabilities.", S),
    "squared_error": "Half the sum of the squared gaps between target and output.",
    "cross_entropy": "Minus the sum of each target times the logarithm of its output.",
    "binary_cross_entropy": say("Minus the sum of {} ln {} + (1 - {}) ln(1 - {}).", t, y, t, y),
    "cross_entropy_from_logits": _FROM_Z,
    "binary_cross_entropy_from_logits": _FROM_Z,
    "own loss": "Your own function compares the outputs with the targets.",
    "loss's gradient": "The loss has a slope for each output.",
    "own loss's gradient": "Your own gradient says how fast the loss changes with each output.",
    "softmax_jacobian": "Each weighted sum moves every output of softmax.",
    "tanh_derivative": "The slope of tanh comes from its output.",
    "sigmoid_derivative": "The sigmoid's slope comes from its output.",
    "relu_derivative": "ReLU's slope is 1 for a positive sum, and 0 for any other.",
    "leaky_relu_derivative": f"The slope is 1 for a positive sum, and {LEAK} for any other.",
    "identity_derivative": "The identity's slope is 1 everywhere.",
    "own derivative": "Your own derivative gives each slope.",
    "short_delta": [*_DELTA, "With this output and loss, it is output minus target."],
    "chain_product": [*_DELTA, "The chain rule multiplies the two slopes."],
    "chain_sum": [*_DELTA, "The chain rule adds up the paths through every output."],
    "hidden_delta": "The next layer's deltas come back along the weights, as they were before "
    "any update. Their sum is multiplied by the unit's own slope.",
    "weight_gradient": say("A weight's gradient is its input times its unit's {}.", delta),
    "bias_gradient": say("A bias has 1 for its input, so its gradient is its unit's {}.", delta),
    "gradient_descent": "Each number takes a small step against its gradient.",
}


def purpose(group: Group) -> Sentence:
    return PURPOSES[group.topic or group.function.__name__]


def whole(working: Working, forward_only: bool = False) -> list[Block]:
    """Every equation, for every weight and bias."""
    given = [*_given(working, forward_only), *_weights(working)]
    stages = _staged(working.every_group())
    if forward_only:
        return [*given, *stages[:2]]
    return [*given, *stages, _outcome(working)]


def unanswered(blocks: list[Block]) -> list[Block]:
    """What `whole` gave, with a blank for each answer and nothing after the last."""
    last = max(n for n, block in enumerate(blocks) if isinstance(block, Section))
    return [
        b._replace(detail="blanks") if isinstance(b, Section) else b for b in blocks[: last + 1]
    ]


def one_parameter(working: Working, parameter: Parameter) -> list[Block]:
    return [*_given(working), *_followed(working, parameter)]


def summary(working: Working) -> list[Block]:
    """A row for each layer, and then the equations for one weight."""
    network, gradients = working.network, _gradients(working)
    header: list[Sentence] = ["Layer", "Units", say("Range of {}", z), say("Largest {}", delta)]
    rows = [[*header, "Largest gradient", "at"]]
    steepest = []
    for k, ((x, sums, _), deltas) in enumerate(zip(working.signals, working.deltas)):
        at = Parameter(k, _largest(deltas), _largest(x))
        row: list[Sentence] = [str(k + 1), f"{len(sums)}, {spelled(network.activations[k])}"]
        row.append(say("{} to {}", min(sums), max(sums)))
        rows.append([*row, [deltas[at.unit]], [at.value_in(gradients)], [at.symbol]])
        steepest.append(at)
    how = (
        "Below is the working for layer 1's largest gradient. To see another, pass a name like {} "
        "to {} or {}."
    )
    name = Code(TEXT.name(steepest[0].symbol))
    return [
        *_given(working),
        Heading(2, "Layer by layer"),
        Table(rows),
        Paragraph(["Output: ", y, " = ", *_vector(working.signals[-1].a)]),
        _outcome(working),
        Paragraph(say(how, name, Code("follow="), Code("--follow"))),
        *_followed(working, steepest[0]),
    ]


def _given(working: Working, forward_only: bool = False) -> Iterator[Block]:
    network, x, target, alpha, input_names, remarks = working.problem
    *hidden, output = map(spelled, network.activations)
    kinds = hidden[0] if len(set(hidden)) == 1 else ", then ".join(hidden)
    shape = f"A {'-'.join(map(str, network.sizes))} network. {kinds and f'Hidden units: {kinds}. '}"
    names = (
        "Layers count from 1, and inputs and units from 0. In layer 1, {} is the weight from "
        "input {} to unit {}, and {} is that unit's bias."
    )
    w, b = Symbol("w", 1, ("i", "j")), Symbol("b", 1, ("j",))
    shape += f"Output: {output}. Loss: {spelled(network.loss)}."
    record = ["Input ", Symbol("x"), " = ", *_vector(x), ", target ", t, " = ", *_vector(target)]
    rate = [] if forward_only else say(", learning rate {} = {}", ALPHA, alpha)
    yield Heading(2, "Given")
    yield Paragraph(" ".join([shape, *remarks]))
    yield Paragraph(say(names, w, Symbol("i"), Symbol("j"), b))
    yield Paragraph([*record, *rate, "."])
    if working.last < DRAWN_LAYERS:
        yield Diagram([_drawn(working, k - 1, count) for k, count in enumerate(network.sizes)])
    if input_names:
        rows: list[list[Sentence]] = [["Input", "Column", "Value"]]
        rows += [[[working.symbol("a", -1, i)], input_names[i], [x[i]]] for i in ends(len(x))]
        yield Table(rows)


def _drawn(working: Working, k: int, count: int) -> list[Symbol | None]:
    units = [working.symbol("a", k, j) for j in ends(count, most=DRAWN_UNITS)]
    return [*units] if count <= DRAWN_UNITS else [*units[:2], None, *units[2:]]


def _weights(working: Working) -> Iterator[Table]:
    for k, (W, b) in enumerate(working.network.layers):
        for start in range(0, len(b), TABLE_UNITS):
            units = range(len(b))[start : start + TABLE_UNITS]
            rows: list[list[Sentence]] = [[f"Layer {k + 1}", *(f"to unit {j}" for j in units)]]
            for i in range(len(W[0])):
                rows.append([say("from {}", working.symbol("a", k - 1, i))])
                rows[-1] += [[W[j][i]] for j in units]
            rows.append(["bias"])
            rows[-1] += [[b[j]] for j in units]
            yield Table(rows)


def _followed(working: Working, parameter: Parameter) -> Iterator[Block]:
    k, j, i = parameter
    what = f"the bias of unit {j}" if i is None else f"the weight from input {i} to unit {j}"
    stored = f"layers[{k}].b[{j}]" if i is None else f"layers[{k}].W[{j}][{i}]"
    words = (
        f"{{}} = {{}} is {what} in layer {k + 1}, stored as {{}}. Only the lines that it touches "
        "are shown, and of a wide layer or a long sum, only the ends."
    )
    value = parameter.value_in(working.network.layers)
    yield Heading(2, "The weight to follow" if i is not None else "The bias to follow")
    yield Paragraph(say(words, parameter.symbol, value, Code(stored)))
    yield from _staged(working.groups_for(parameter))


def _staged(groups: list[Group]) -> list[Section]:
    by_stage = enumerate(groupby(groups, key=lambda group: group.stage), 1)
    return [Section(f"{n}. {STAGES[stage]}", [*members]) for n, (stage, members) in by_stage]


def _gradients(working: Working) -> list[Layer]:
    gradients = scalar.backward(working.network, working.signals, working.problem.t)
    require_finite(flatten(gradients))
    return gradients


def _outcome(working: Working) -> Paragraph:
    """Whether the step helped."""
    layers, before = working.network.layers, working.E
    theta = gradient_descent(flatten(layers), flatten(_gradients(working)), working.problem.alpha)
    after = working.loss_of(working.network.with_layers(unflatten(theta, layers)))
    words = "The loss is {} before the step, and {} after it."
    if not after <= before + 1e-9 * abs(before) + 1e-12:  # by more than rounding
        words += " The step overshot: try a smaller learning rate."
    return Paragraph(say(words, before, after if math.isfinite(after) else "overflows"))


def _largest(values: Vector) -> int:
    return max(range(len(values)), key=lambda n: abs(values[n]))


def _vector(values: Vector) -> list[Piece]:
    pieces: list[Piece] = ["(", values[0]]
    for before, n in pairwise(ends(len(values), keep=_largest(values))):
        pieces += [", " if n == before + 1 else ", ..., ", values[n]]
    return [*pieces, ")"]
