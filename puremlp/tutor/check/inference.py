"""Working out what the caller left unsaid: how to call a function, and which network it is for."""

from math import isclose
from random import Random
from typing import NamedTuple

from ...core import batch
from ...core.activations import ELEMENTWISE, LEAK, Activation, as_activation
from ...core.losses import Loss
from ...core.matrix import dot
from ...core.network import OUTPUTS, SHORT_FORM, flatten, unflatten
from ...core.shapes import Vector
from . import extremes
from .forms import BATCH, PLACES, SCALAR, Form, as_form, dW2
from .learner import UNWRITTEN, Convention, Learner, Result, argument_names, conventions
from .search import Attempt, multiple, resembling, resembling_with_a_slip
from .source import Crash, Function
from .trials import Parts, entries, in_words, leaky_relu, trials


class Asked(NamedTuple):
    """What the caller asked for, with None for what is left to be worked out."""

    form: Form | None
    hidden: str | Activation | None
    output: str | Activation | None
    loss: str | Loss | None

    @staticmethod
    def of(
        form: str | None,
        hidden: str | Activation | None,
        output: str | Activation | None,
        loss: str | Loss | None,
    ) -> "Asked":
        """A network is built of the parts, which refuses wrong ones and names the built-in ones."""
        suitable = OUTPUTS.get(loss, ["sigmoid"])[0] if isinstance(loss, str) else "sigmoid"
        network = trials(False, False)[0].network(
            Parts(
                "tanh" if hidden is None else hidden,
                suitable if output is None else output,
                "squared_error" if loss is None else loss,
            )
        )
        return Asked(
            None if form is None else as_form(form),
            hidden and network.activations[0],
            output and network.output,
            loss and network.loss,
        )

    def accepts(self, convention: Convention) -> bool:
        return self.form is None or (self.form is convention.form and not convention.transposed)

    def unmet(self, convention: Convention, parts: Parts) -> list[str]:
        """In words, whatever was asked for and is not so."""
        form = convention.form
        is_scaled = parts.scaling != (1, False)
        demands = {
            f"the {(self.form or form).name} form": self.accepts(convention),
            f"{in_words(self.hidden)} units": self.hidden in (None, parts.hidden),
            f"{in_words(self.output)} outputs": self.output in (None, parts.output),
            in_words(self.loss) + " as the lessons define it" * is_scaled: (
                self.loss is None or (self.loss == parts.loss and not is_scaled)
            ),
        }
        return [demand for demand, is_met in demands.items() if not is_met]

    def candidates(self, learner: Learner) -> list[Parts]:
        """Every network that the function may be for, the likeliest first."""
        form, one_output = learner.convention.form, learner.convention.one_output
        seen = _hidden_activation(learner)
        # With z in place of a in dW2, any activation looks like the identity.
        others = [form.activation, *ELEMENTWISE] if seen in (None, "identity") else []
        ends: list[tuple[str | Activation, str | Loss]] = [*SHORT_FORM]
        ends += [(output, "squared_error") for output in OUTPUTS["squared_error"]]
        if isinstance(self.output, Activation):
            ends.append((self.output, self.loss or "squared_error"))
        if isinstance(self.loss, Loss):
            ends += [(output, self.loss) for output, _ in ends if self.output in (None, output)]
        every = [
            Parts(hidden, output, loss)
            for hidden in filter(None, [self.hidden, seen, *others])
            for output, loss in ends
            if not (one_output and output == "softmax")
        ]
        return sorted(
            dict.fromkeys(every), key=lambda parts: len(self.unmet(learner.convention, parts))
        )


class Fit(NamedTuple):
    """How well a way of calling suits a function. `sensible` gradients are some network's."""

    learner: Learner
    results: list[Result]
    sensible: int

    @staticmethod
    def of(learner: Learner, asked: Asked) -> "Fit":
        results = [result for _, results in learner.runs for result in results]
        found = resembling(attempts_of(learner), asked.candidates(learner)) if results else ()
        return Fit(learner, results, max((count for _, count in found), default=0))

    @property
    def is_whole(self) -> bool:
        """Whether every trial ran, and gave the right shapes."""
        return not self.learner.crashes and all(r.flaw in ("", UNWRITTEN) for r in self.results)

    def rank(self) -> tuple[int, int, int, list[tuple[int, ...]]]:
        numbers = sum(bool(result.numbers) for result in self.results)
        shaped = sum(not result.flaw for result in self.results)
        progress = [crash.progress for _, crash in self.learner.crashes]
        return self.sensible, numbers, shaped + len(self.results), progress


def best_call(function: Function, asked: Asked) -> Learner:
    """Of the ways to call the function, the one under which most of its answer makes sense."""
    first = asked.form or (SCALAR if argument_names(function)[5:] == ["t"] else BATCH)
    fits: list[Fit] = []
    for convention in conventions(function, first):
        fit = Fit.of(Learner(function, convention), asked)
        # Code that takes the lists, and gives flat bias gradients, has asked for no columns.
        takes_lists = any(f.learner.runs and not f.learner.convention.arrays for f in fits)
        if convention.two_dimensional and takes_lists and any(r.is_flat for r in fit.results):
            continue
        if fit.is_whole and (fit.sensible or not any(result.numbers for result in fit.results)):
            return fit.learner
        fits.append(fit)
    fits.sort(key=Fit.rank, reverse=True)
    if fits[0].sensible:
        return fits[0].learner

    layouts: dict[tuple[str, bool], Learner] = {}  # the best of each, as the next search is slow
    for learner, *_ in (fit for fit in fits if fit.results):
        layouts.setdefault((learner.convention.form.name, learner.convention.transposed), learner)
    for learner in layouts.values():
        if resembling_with_a_slip(attempts_of(learner), asked.candidates(learner)):
            return learner
    # A single output hides many slips, so it is only for code that makes sense with no more.
    singles = (c._replace(one_output=True) for c in conventions(function, first))
    single = max((Fit.of(Learner(function, c), asked) for c in singles), key=Fit.rank)
    return (single if single.sensible else fits[0]).learner


def attempts_of(learner: Learner) -> list[Attempt]:
    """The numbers to account for. A stub gives zeros, as many mistakes do: they are no evidence."""
    stubs = [
        all(not r[k].flaw and not any(entries(r[k].numbers or [])) for _, r in learner.runs)
        for k in PLACES
    ]
    return [
        Attempt(trial, [None if stub else result.numbers for stub, result in zip(stubs, results)])
        for trial, results in learner.runs
    ]


def _hidden_activation(learner: Learner) -> str | Activation | None:
    """The forward pass's g, if it shows: when all records are alike, a row of dW2 is δ · g(z)."""
    trial = learner.runs[0][0]
    X, Y = ([row[:1] * trial.m for row in A] for A in (trial.X, trial.Y))
    results = learner.run(trial._replace(X=X, Y=Y))
    if isinstance(results, Crash) or results[dW2].flaw:
        return None
    W1, b1 = trial.layers[0]
    z = [row[0] for row in batch.weighted_sum(W1, X, b1)]
    a = max(results[dW2].numbers or [], key=lambda row: dot(row, row))
    (z_off, a_off), *_, (z_on, a_on) = sorted(zip(z, a))
    leak = (a_off / z_off) / (a_on / z_on) if a_on else LEAK
    choices: list[str | Activation] = [*ELEMENTWISE, *[leaky_relu(leak)] * (0 < leak < 1)]
    return next((f for f in choices if multiple(a, [*map(as_activation(f).g, z)])), None)


def is_some_gradient(learner: Learner, h: float = 1e-3) -> bool:
    """Whether the results are the gradient of any loss at all.

    If so, second derivatives commute: a step along v changes the slope along u just as much as a
    step along u changes the slope along v.
    """
    trial, rng = learner.runs[0][0], Random(0)
    theta = flatten(trial.layers)
    u, v = ([rng.uniform(-1, 1) for _ in theta] for _ in "uv")

    def slope(along: Vector, step: Vector, c: float) -> float:
        layers = unflatten([x + c * dx for x, dx in zip(theta, step)], trial.layers)
        results = learner.run(trial._replace(layers=layers))
        if isinstance(results, Crash) or any(result.flaw for result in results):
            return float("nan")
        return dot(along, [x for result in results for x in entries(result.numbers or [])])

    one, other = (slope(a, b, h) - slope(a, b, -h) for a, b in ((u, v), (v, u)))
    return one != 0 and isclose(one, other, rel_tol=extremes.LOOSE)
