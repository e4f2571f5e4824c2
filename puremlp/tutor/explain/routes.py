"""Which steps to work, and in what order: all of them, or those that one weight touches."""

from .problem import Parameter
from .steps import WIDE, Group, abridged, ends
from .working import Working


def every_step(working: Working) -> list[Group]:
    sizes, layers = working.network.sizes, range(working.last + 1)
    units = [range(n) for n in sizes[1:]]
    weights = [[Parameter(k, j, i) for j in units[k] for i in range(sizes[k])] for k in layers]
    biases = [[Parameter(k, j, None) for j in units[k]] for k in layers]
    groups = []
    for k in layers:
        groups += [working.weighted_sums(k, units[k]), working.activations(k, units[k])]
    groups += [working.loss(), *working.output_deltas(units[-1])]
    for k in reversed(layers[:-1]):
        groups += working.hidden_deltas(k, units[k])
    for k in reversed(layers):
        groups += [working.gradients(weights[k]), working.gradients(biases[k])]
    return groups + [working.updates(weights[k] + biases[k]) for k in layers]


def steps_for(working: Working, parameter: Parameter) -> list[Group]:
    """Only the steps on the paths between this parameter and the loss."""
    first, unit, source = parameter
    sizes, layers = working.network.sizes, range(first, working.last + 1)
    units = {k: [unit] if k == first else ends(sizes[k + 1]) for k in layers}
    groups = []
    for k in layers:
        keep = source if k == first else unit if k == first + 1 else None
        few = ends(sizes[k + 1], most=4) if k > first and sizes[k] > WIDE else units[k]
        groups.append(_abridged(working.weighted_sums(k, few), keep))
        groups.append(_abridged(working.activations(k, units[k])))
    rest = [working.loss(), *working.output_deltas(units[working.last])]
    for k in reversed(layers[:-1]):
        rest += working.hidden_deltas(k, units[k])
    rest += [working.gradients([parameter]), working.updates([parameter])]
    return groups + [_abridged(group) for group in rest]


def _abridged(group: Group, keep: int | None = None) -> Group:
    return group._replace(steps=[s._replace(number=abridged(s.number, keep)) for s in group.steps])
