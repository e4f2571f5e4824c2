"""What a worked example says, and in what order, whatever the format."""

import math
from collections.abc import Iterator
from copy import copy
from itertools import groupby, pairwise

from ...core import scalar
from ...core.network import Layer, flatten, unflatten
from ...core.optimizers import gradient_descent
from ...core.shapes import Vector
from .blocks import Block, Heading, Paragraph, Questions, Table
from .measuring import value_of
from .notation import Notation, write_name
from .problem import Parameter
from .purposes import spelled
from .recording import Symbol
from .routes import every_step, steps_for
from .steps import Code, Group, Piece, Sentence, ends, say
from .working import ALPHA, E, Working, require_finite

STAGES = {
    "forward": "Forward pass",
    "loss": "Loss",
    "delta": "Backward pass",
    "gradient": "Gradients",
    "update": "Update",
}

VERDICTS = {
    "agrees": "Beside a gradient stands its finite difference: the slope measured by nudging "
    "that one number up and down, with no calculus.",
    "kink": "At a kink, the nudge switches a ReLU on or off. The loss has a corner there, so the "
    "finite difference mixes two slopes. The gradient takes one side, and is not wrong.",
    "unmeasurable": "Where it is unreliable, the numbers are so large, or the loss so sharply "
    "curved, that a nudge cannot measure the slope. That says nothing against the gradient.",
    "differs": "A finite difference that differs for no such reason points to a wrong gradient.",
}


def whole(working: Working) -> list[Block]:
    """Every step, for every weight and bias."""
    gradients = scalar.backward(working.network, working.signals, working.problem.t)
    return [
        *_given(working, with_weights=True),
        *_staged(every_step(working)),
        *_after_the_step(working, gradients),
    ]


def questions(working: Working) -> list[Block]:
    """The same steps as `whole`, left for the reader to do."""
    blocks = list(_given(working, with_weights=True))
    for heading, groups in _stages(every_step(working)):
        blocks.append(heading)
        blocks += [Questions(g.title, g.purpose, [step.name for step in g.steps]) for g in groups]
    return blocks


def one_parameter(working: Working, parameter: Parameter) -> list[Block]:
    return [*_given(working), *_followed(working, parameter)]


def summary(working: Working) -> list[Block]:
    """A row for each layer, and then the steps for one weight."""
    network = working.network
    gradients = scalar.backward(network, working.signals, working.problem.t)
    require_finite(flatten(gradients))
    rows: list[list[Sentence]] = [
        ["Layer", "Units", say("Range of {}", Symbol("z")), say("Largest {}", Symbol("δ"))]
    ]
    rows[0] += ["Largest gradient", "at"]
    steepest = []
    for k, ((x, z, _), delta) in enumerate(zip(working.signals, working.deltas)):
        j, i = _largest(delta), _largest(x)
        steepest.append(Parameter(k, j, i))
        row: list[Sentence] = [str(k + 1), f"{len(z)} {spelled(network.activations[k])}"]
        row.append(say("{} to {}", min(z), max(z)))
        rows.append([*row, [delta[j]], [value_of(gradients, steepest[k])], [steepest[k].symbol]])
    name = Code(write_name(steepest[0].symbol, Notation.TEXT))
    how = (
        "Below are the steps for layer 1's largest gradient. To see another, pass a name like {} "
        "to {} or {}."
    )
    return [
        *_given(working),
        Heading(2, "Layer by layer"),
        Table(rows),
        Paragraph(["Output: ", Symbol("y"), " = ", *_vector(working.signals[-1].a)]),
        *_after_the_step(working, gradients),
        Paragraph(say(how, name, Code("follow="), Code("--follow"))),
        *_followed(working, steepest[0]),
    ]


def _given(working: Working, with_weights: bool = False) -> Iterator[Block]:
    network, x, t, alpha, input_names, remarks = working.problem
    sizes = "-".join(map(str, network.sizes))
    hidden = f"{spelled(network.hidden)} hidden units, " if working.last else ""
    loss = spelled(network.loss)
    yield Heading(2, "Given")
    yield Paragraph(
        [f"A {sizes} network with {hidden}{spelled(network.output)} outputs and {loss} loss."]
    )
    if remarks:
        yield Paragraph([" ".join(remarks)])
    if input_names:
        rows: list[list[Sentence]] = [[["Input"], ["Column"], ["Value"]]]
        rows += [[[working.symbol("a", -1, i)], [input_names[i]], [x[i]]] for i in ends(len(x))]
        yield Table(rows)
    yield Paragraph(["Input: ", Symbol("x"), " = ", *_vector(x)])
    yield Paragraph(["Target: ", Symbol("t"), " = ", *_vector(t)])
    yield Paragraph(["Learning rate: ", ALPHA, " = ", alpha])
    names = (
        "Layers count from 1, and inputs and units from 0. In layer 1, {} is the weight from "
        "input {} to unit {}, and {} is that unit's bias."
    )
    w, b = Symbol("w", 1, ("i", "j")), Symbol("b", 1, ("j",))
    yield Paragraph(say(names, w, Symbol("i"), Symbol("j"), b))
    if with_weights:
        yield from (_weights(working, k) for k in range(working.last + 1))


def _weights(working: Working, k: int) -> Table:
    W, b = working.network.layers[k]
    rows: list[list[Sentence]] = [[f"Layer {k + 1}", *(f"to unit {j}" for j in range(len(b)))]]
    labels: list[Sentence] = [
        say("from {}", working.symbol("a", k - 1, i)) for i in range(len(W[0]))
    ]
    for label, values in zip([*labels, "bias"], [*scalar.swap_layout(W), b]):
        cells: list[Sentence] = [[value] for value in values]
        rows.append([label, *cells])
    return Table(rows)


def _followed(working: Working, parameter: Parameter) -> Iterator[Block]:
    k, j, i = parameter
    what = f"the bias of unit {j}" if i is None else f"the weight from input {i} to unit {j}"
    stored = f"layers[{k}].b[{j}]" if i is None else f"layers[{k}].W[{j}][{i}]"
    value = value_of(working.network.layers, parameter)
    yield Heading(2, "The weight to follow" if i is not None else "The bias to follow")
    shown = "Only the steps that it touches are shown, and of a wide layer or a long sum, the ends."
    named = say("{} = {} is {} in layer {}, ", parameter.symbol, value, what, str(k + 1))
    yield Paragraph([*named, *say("stored as {}. ", Code(stored)), shown])
    yield from _staged(steps_for(working, parameter))


def _stages(groups: list[Group]) -> Iterator[tuple[Heading, list[Group]]]:
    for n, (stage, members) in enumerate(groupby(groups, key=lambda group: group.stage)):
        yield Heading(2, f"{n + 1}. {STAGES[stage]}"), list(members)


def _staged(groups: list[Group]) -> Iterator[Block]:
    for heading, staged in _stages(groups):
        yield heading
        found = {s.measurement.verdict for group in staged for s in group.steps if s.measurement}
        if found:
            notes = [note for verdict, note in VERDICTS.items() if verdict in {"agrees", *found}]
            yield Paragraph([" ".join(notes)])
        yield from staged


def _after_the_step(working: Working, gradients: list[Layer]) -> Iterator[Block]:
    network, x, t, alpha, *_ = working.problem
    theta = gradient_descent(flatten(network.layers), flatten(gradients), alpha)
    updated = unflatten(theta, network.layers)

    def loss(layers: list[Layer]) -> float:
        stepped = copy(network)
        stepped.layers = layers
        return scalar.loss(stepped, scalar.forward(stepped, x), t)

    losses = {
        "before the step": working.E,
        "after it": loss(updated),
        "had the biases stayed": loss(
            [Layer(W, b) for (W, _), (_, b) in zip(updated, network.layers)]
        ),
    }
    rows: list[list[Sentence]] = [["The loss", [E]]]
    rows += [[when, [e] if math.isfinite(e) else "overflows"] for when, e in losses.items()]
    yield Heading(3, "Did the step help?")
    yield Table(rows)
    if not losses["after it"] <= working.E * (1 + 1e-9) + 1e-12:
        yield Paragraph(["The step overshot. A smaller learning rate would lower the loss."])


def _largest(values: Vector) -> int:
    return max(range(len(values)), key=lambda n: abs(values[n]))


def _vector(values: Vector) -> list[Piece]:
    shown = ends(len(values), keep=_largest(values))
    pieces: list[Piece] = ["(", values[0]]
    for before, n in pairwise(shown):
        pieces += [", " if n == before + 1 else ", ..., ", values[n]]
    return [*pieces, ")"]
