"""Measurements of a run. Each is taken only if it is asked for, and only once. None trains."""

import math
from collections.abc import Iterator, Sequence
from copy import copy
from functools import cached_property
from heapq import nsmallest
from itertools import pairwise, repeat
from operator import mul, sub
from random import Random
from statistics import fmean, median
from typing import Any, NamedTuple

from ...core import batch
from ...core.activations import as_activation
from ...core.errors import PuremlpError
from ...core.losses import FROM_LOGITS, LOSSES, mean_loss, squared_error
from ...core.matrix import matmul, transpose
from ...core.network import flatten, unflatten
from ...core.shapes import Matrix, Vector
from ...data.table import Labels, Rows
from ...data.wild import wild_values
from ...models import Model
from ...training.inputs import as_pair
from ...training.own_parts import Absent
from ...training.records import Records, columns
from ...training.settings import LEARNING_RATES, OWN_LEARNING_RATE
from ...training.targets import Quantities

ROWS = 300  # looked at: enough to measure an accuracy to a few points
NEIGHBOURS = 3, 10  # few can follow a winding pattern, and more can average out noise
DISTANCES = 3_000_000  # the most coordinates compared in one search for neighbours
TABLE = 16  # so few rows are a truth table, to be learned by heart: neighbours say nothing
MARGIN = 0.1  # of the error of guessing: a smaller difference is not worth a finding
GAP = 0.25  # of the error of guessing: held-out rows that lag by more have a reason
FLAT = 0.05  # of a slope's steepest, or of the loss in a third of a run: next to nothing

PROBABILITIES: dict[object, str] = {"softmax": "cross_entropy", "sigmoid": "binary_cross_entropy"}

LabelledRows = tuple[Rows, Labels]


class WildCell(NamedTuple):
    row: int
    column: int  # past the last of X, it is one of a Regressor's targets
    value: float
    low: float  # the range of the rest of the column
    high: float


class Performance:
    """How a model does on a sample of some rows.

    `errors` and `shortfall` are shares of what mere guessing gets: 0 is perfect and 1 is no use.
    They do not depend on the loss that was trained, so any two models can be compared.
    """

    def __init__(self, model: Model, rows: LabelledRows) -> None:
        places = Random(0).sample(range(len(rows[1])), min(ROWS, len(rows[1])))
        if (records := model.records(rows[0].take(places), rows[1].take(places))) is None:
            raise PuremlpError("None of these labels is among the model's classes.")
        self.records, self.targets = records, model.targets_
        self.signals = batch.forward(model.network_, columns(records.inputs))
        self.outputs = transpose(self.signals[-1].A)
        self.guesses = [_mean_row(records.targets)] * len(records)
        self.classifies = not isinstance(self.targets, Quantities)
        self._loss_name = PROBABILITIES.get(model.network_.output) if self.classifies else None

    def errors_of(self, outputs: Matrix) -> Vector:
        """For each row, whether its class is wrong, or else its squared error."""
        return [error / self._guessing_error for error in self._errors(outputs)]

    @cached_property
    def errors(self) -> Vector:
        return self.errors_of(self.outputs)

    @cached_property
    def loss(self) -> float:
        """The cross-entropy where the outputs are probabilities, and otherwise the mean error."""
        if not self._loss_name:
            return _mean(self._errors(self.outputs))
        logits, E = transpose(self.signals[-1].Z), FROM_LOGITS[self._loss_name]
        return _mean([*map(E, logits, self.records.targets)])

    @cached_property
    def guessing_loss(self) -> float:
        """The loss of the best output that ignores the inputs, which is the mean target."""
        if not self._loss_name:
            return self._guessing_error
        return mean_loss(LOSSES[self._loss_name].E, self.guesses, self.records.targets) or 1.0

    @property
    def shortfall(self) -> float:
        return self.loss / self.guessing_loss

    def beats_guessing(self, errors: Vector) -> bool:
        return _clearly_positive([*map(sub, self.errors_of(self.guesses), errors)])

    def score_of(self, errors: Vector) -> str:
        """The accuracy or the R² that these errors come to, such as "75%" or "0.93"."""
        if self.classifies:
            return f"{1 - _mean(errors) * self._guessing_error:.0%}"
        r_squared = round(1 - _mean(errors), 2) + 0.0  # never −0
        return f"{r_squared:.2f}" if r_squared > -1 else figure(r_squared)

    @property
    def score(self) -> str:
        return self.score_of(self.errors)

    @property
    def score_name(self) -> str:
        return "accuracy" if self.classifies else "R²"

    @cached_property
    def _guessing_error(self) -> float:
        return _mean(self._errors(self.guesses)) or 1.0

    def _errors(self, outputs: Matrix) -> Vector:
        if not self.classifies:
            return [*map(squared_error, outputs, self.records.targets)]
        decode = self.targets.decode
        return [float(decode(y) != decode(t)) for y, t in zip(outputs, self.records.targets)]


class Evidence:
    """A run as it stands now, and what follows from it. Later training does not change it.

    Rows that are `given` count as held out. A loaded model has no others, so there they stand in
    for its training rows.
    """

    def __init__(self, model: Model, given: LabelledRows | None = None) -> None:
        network, self.model = model.network_, copy(model)
        layers = unflatten(flatten(network.layers), like=network.layers)
        self.network = self.model.network_ = network.with_layers(layers)
        self.history, self.settings = [*model.history_], model.settings_
        self.losses = [epoch.loss for epoch in self.history]
        self.loaded, self.given = model.training_sample_ is None, given is not None
        if not (rows := model.training_sample_ or given):
            raise PuremlpError("A saved model holds no rows. Pass some: model.diagnose(X, y).")
        self.training_rows = as_pair(*rows)
        others = None if self.loaded else given or model.held_out_sample_
        self.held_out_rows = as_pair(*others) if others else None
        self.training = Performance(self.model, self.training_rows)

    # How the run went

    @property
    def ended(self) -> bool:
        return self.model.finished_ or self.model.overflowed_

    @property
    def steps_per_epoch(self) -> int:
        rows = self.model.training_rows_ or len(self.training_rows[1])
        return math.ceil(rows / self.settings.batch_in(rows))

    @property
    def steps(self) -> int:
        return len(self.history) * self.steps_per_epoch

    @property
    def usual_rate(self) -> float:
        optimizer = self.settings.optimizer
        return LEARNING_RATES[optimizer] if isinstance(optimizer, str) else OWN_LEARNING_RATE

    @cached_property
    def rate(self) -> float:
        """The learning rate; of a schedule, the median one."""
        if isinstance(self.settings.learning_rate, Absent):
            return self.usual_rate
        return median(map(self.settings.rate_in, range(1, max(len(self.history), 1) + 1)))

    @property
    def boldness(self) -> float:
        """The learning rate, as a multiple of the optimizer's default."""
        return self.rate / self.usual_rate

    @cached_property
    def level(self) -> bool:
        """Whether the last third of the run took next to nothing off the loss."""
        if not (third := len(self.losses) // 3):
            return False
        before = min(self.losses[:-third])
        return before - min(self.losses[-third:]) <= FLAT * abs(before)

    @cached_property
    def rises(self) -> Vector:
        """How far the loss went up from one epoch to the next, over the later half of the run."""
        later = self.losses[len(self.losses) // 2 :]
        return [max(0.0, after - before) for before, after in pairwise(later)]

    # The network

    @cached_property
    def dead(self) -> Vector:
        """For each hidden layer, its share of ReLUs that are never on."""
        return [
            fmean([max(row) <= 0 for row in Z]) if activation == "relu" else 0.0
            for (_, Z, _), activation in zip(self.training.signals[:-1], self.network.activations)
        ]

    @cached_property
    def saturated(self) -> Vector:
        """For each hidden layer whose activation levels off on both sides, its share out there."""
        shares = []
        for (_, Z, _), activation in zip(self.training.signals[:-1], self.network.activations):
            g_prime = as_activation(activation).g_prime
            least = FLAT * max(abs(g_prime(z)) for z in (-0.5, 0.5))
            bounded = all(abs(g_prime(z)) < least for z in (-25.0, 25.0))
            shares.append(fmean([abs(g_prime(z)) < least for r in Z for z in r]) if bounded else 0)
        return shares

    @cached_property
    def weight_sizes(self) -> Vector:
        """For each layer, how much its W magnifies an input. New weights give about 1."""
        return [_size([math.hypot(*row) for row in W]) for W, _ in self.network.layers]

    @cached_property
    def gradient_sizes(self) -> Vector:
        """For each layer, the typical size of ∂L/∂W. On many rows their gradients would cancel."""
        X, Y = self.training.records.take(range(min(TABLE, len(self.training.records)))).whole
        network = copy(self.network)
        # The student's own loss may be absent from a loaded model.
        network.loss = PROBABILITIES.get(network.output, "squared_error")
        gradients = batch.backward(network, batch.forward(network, X), Y)
        return [_size([d for row in dW for d in row]) for dW, _ in gradients]

    # What there is to learn

    @cached_property
    def neighbours(self) -> Vector:
        """The errors of predicting training rows from the other rows nearest to them.

        No network can predict noise. This shows how much of the rest there is to be learned.
        """
        return self._nearest_errors(self.training)

    @property
    def neighbours_work(self) -> bool:
        """Whether they do clearly better than guessing."""
        return self.training.beats_guessing(self.neighbours)

    @cached_property
    def held_out_neighbours(self) -> Vector:
        """The same for held-out rows, from the training rows nearest to them."""
        return self._nearest_errors(self.held_out) if self.held_out else []

    @cached_property
    def behind(self) -> bool:
        """Whether the network makes errors that the neighbours do not."""
        error = _mean(self.training.errors)
        return error > MARGIN and error > (
            GAP + MARGIN if self.is_table else _mean(self.neighbours)
        )

    @cached_property
    def far_behind(self) -> bool:
        """Whether they are so many that it has plainly missed a pattern."""
        if self.is_table or not self.behind:
            return self.behind
        return _clearly_positive([*map(sub, self.training.errors, self.neighbours)])

    @property
    def is_table(self) -> bool:
        return len(self.training.records) <= TABLE

    @property
    def struggling(self) -> bool:
        """Whether the network is hardly better than guessing, or is far from what can be done."""
        return self.model.overflowed_ or self.training.shortfall > 1 - MARGIN or self.far_behind

    @property
    def could_do_better(self) -> bool:
        """Too little to go on by itself, but enough where a setting is far from the usual."""
        return self.behind or self.struggling

    # The rows

    @cached_property
    def wild_cells(self) -> list[WildCell]:
        """Those that reach the network. The held-out rows are numbered after the others."""
        encoder = self.model.encoder_
        parts = [*filter(None, (self.training_rows, self.held_out_rows))]
        table: list[Sequence[Any]] = [()] * len(encoder.columns)
        if not encoder.pixels:
            table = [*zip(*(row for X, _ in parts for row in encoder.rows(X)))]
        if not self.training.classifies:
            labels = (t for _, y in parts for t in self.model.targets_.match(y))
            table += zip(*(t if isinstance(t, list) else [t] for t in labels))
        return [cell for j, column in enumerate(table) for cell in _wild_cells(j, column)]

    @cached_property
    def unseen(self) -> list[int]:
        """The held-out rows whose class training never saw."""
        if not self.held_out_rows:
            return []
        return [n for n, t in enumerate(self.model.targets_.encode(self.held_out_rows[1])) if not t]

    @cached_property
    def sound_held_out_rows(self) -> LabelledRows | None:
        """The held-out rows, less those that no network could get right."""
        if not self.held_out_rows:
            return None
        X, y = self.held_out_rows
        unsound = {cell.row - len(self.training_rows[1]) for cell in self.wild_cells}
        places = sorted(set(range(len(y))) - unsound - set(self.unseen))
        return (X.take(places), y.take(places)) if places else None

    @cached_property
    def held_out(self) -> Performance | None:
        """On those rows, unless they are too few, or too alike, to be compared with guessing."""
        rows = self.sound_held_out_rows
        if not rows or len(rows[1]) < TABLE / 2 or all(label == rows[1][0] for label in rows[1]):
            return None
        return Performance(self.model, rows)

    @cached_property
    def held_out_losses(self) -> Vector:
        """After each epoch, unless other rows have been given in their place."""
        losses = [] if self.given and not self.loaded else [e.held_out_loss for e in self.history]
        return [loss for loss in losses if loss is not None]

    @property
    def ever_beat_guessing(self) -> bool:
        """Whether the network did, now or at any epoch: on held-out rows, if there are any."""
        now = self.held_out or self.training
        lowest = min([now.loss, *self.held_out_losses])
        return lowest < (1 - MARGIN) * now.guessing_loss or now.beats_guessing(now.errors)

    @cached_property
    def held_out_differs(self) -> bool:
        """Whether neighbours, which cannot overfit, work on the training rows but fail on those."""
        if self.is_table or not self.held_out:
            return False
        inside, outside = self.neighbours, self.held_out_neighbours
        fails = _mean(outside) > min(1 - GAP, _mean(inside) + 2 * GAP)
        # Even a network that overfits does well on them at some epoch on its way.
        never = self.held_out_losses and not self.ever_beat_guessing and not self.struggling
        return self.neighbours_work and fails and bool(never or clearly_above(outside, inside, GAP))

    @property
    def trusts_held_out(self) -> bool:
        return bool(self.held_out) and not self.held_out_differs

    def _nearest_errors(self, asked: Performance) -> Vector:
        known, nearest = self.training.records, []
        weights, points = self._geometry
        most = max(2 * TABLE, DISTANCES // (len(points) * len(weights)))
        for n, x in enumerate(asked.records.inputs[:most]):
            distances = [*map(math.dist, points, repeat([*map(mul, weights, x)]))]
            if asked is self.training:
                distances[n] = math.inf
            places = nsmallest(max(NEIGHBOURS), range(len(points)), key=distances.__getitem__)
            nearest.append([known.targets[i] for i in places])
        errors = (asked.errors_of([_mean_row(rows[:k]) for rows in nearest]) for k in NEIGHBOURS)
        return min(errors, key=sum)

    @cached_property
    def _geometry(self) -> tuple[Vector, list[tuple[float, ...]]]:
        """A weight for each input, and the training rows so weighted."""
        records = self.training.records
        weights = _relevance(records)
        return weights, [(*map(mul, weights, x),) for x in records.inputs]


def clearly_above(errors: Vector, others: Vector, margin: float) -> bool:
    """Whether the mean of `errors` is higher by this margin, and by more than luck explains."""
    luck = 2 * math.hypot(_standard_error(errors), _standard_error(others))
    return _mean(errors) - _mean(others) > max(margin, luck)


def _clearly_positive(gaps: Vector) -> bool:
    """The same for two errors of each row, from their differences."""
    return _mean(gaps) >= max(MARGIN, 2 * _standard_error(gaps))


def figure(number: float) -> str:
    """To three digits, or in full where that is easier to read: 0.693, 38,437, 1.2e+30."""
    return f"{number:,.0f}" if 100 <= abs(number) < 1e7 else f"{number:.3g}"


def _relevance(records: Records) -> Vector:
    """For each input, its correlation with the targets, over its spread.

    Columns of noise then do not hide the neighbours. Where no column stands out from chance, as
    with XOR, all count alike.
    """
    X, Y = ([_centred(row) for row in part] for part in records.whole)
    spreads = [math.hypot(*row) or 1.0 for row in X]
    Y = [[t / (math.hypot(*row) or 1.0) for t in row] for row in Y]
    correlations = [max(map(abs, row)) / s for row, s in zip(matmul(X, transpose(Y)), spreads)]
    # Of so many correlations that are all chance, the largest is about this. In a few dimensions
    # neighbours need no help, so there the least weight is greater.
    chance = math.sqrt(2 * math.log(2 * len(X) * len(Y)) / len(records))
    return [(max(r - chance, 0) + 1 / len(X)) / s for r, s in zip(correlations, spreads)]


def _wild_cells(j: int, column: Sequence[Any]) -> Iterator[WildCell]:
    numbers = [cell if isinstance(cell, int | float) else None for cell in column]
    if wild := set(wild_values(numbers)[0]):
        usual = [number for number in numbers if number is not None and number not in wild]
        low, high = min(usual), max(usual)
        yield from (WildCell(n, j, v, low, high) for n, v in enumerate(column) if v in wild)


def _mean(values: Vector) -> float:
    """The mean, where numbers that have overflowed count as infinitely bad."""
    mean = sum(values) / len(values)
    return math.inf if math.isnan(mean) else mean


def _mean_row(rows: Matrix) -> Vector:
    return [sum(column) / len(rows) for column in zip(*rows)]


def _centred(values: Vector) -> Vector:
    return [*map(sub, values, repeat(sum(values) / len(values)))]


def _size(values: Vector) -> float:
    """The root of the mean square."""
    return math.hypot(*values) / math.sqrt(len(values))


def _standard_error(values: Vector) -> float:
    return _size(_centred(values)) / math.sqrt(len(values))
