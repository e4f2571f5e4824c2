"""Classifier and Regressor: a network with everything that real data needs around it."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from copy import deepcopy
from itertools import count
from operator import attrgetter, is_
from os import PathLike
from random import Random
from typing import TYPE_CHECKING, Any, ClassVar, NoReturn, TypeVar

from .core import batch
from .core.activations import Activation
from .core.errors import PuremlpError
from .core.losses import Loss
from .core.matrix import transpose
from .core.network import Layer, Network, flatten, name_of, unflatten
from .core.optimizers import Optimizer
from .core.shapes import Matrix, Vector
from .data.table import Rows
from .training import metrics
from .training.encoding import Encoder
from .training.inputs import as_labels, as_pair
from .training.loop import Epoch
from .training.own_parts import Absent, require_right_slopes
from .training.records import Records, chunks_of, forward_in_chunks, outputs_of
from .training.scikit_learn import as_array, is_array, tags
from .training.settings import FIXED, Init, Schedule, Settings, checked_settings, require_room
from .training.split import Pair, sample
from .training.stopping import EarlyStopping
from .training.targets import (
    Classes,
    Quantities,
    SeveralLabels,
    Targets,
    known_records,
    records_of,
    require_reachable,
)
from .training.trainer import Overflow, Trainer, WatchBatch, overflow

if TYPE_CHECKING:
    from .tutor.diagnose import Diagnosis

SAMPLE = 2000  # the most training rows, and held-out ones, that are kept for `diagnose`

M = TypeVar("M", bound="Model")

_params_of = attrgetter(*Settings._fields)


class NotTrained(PuremlpError, AttributeError):
    """Something was asked of a model that only training gives it."""


class Model:
    """What Classifier and Regressor share.

    Args:
        hidden: The units in each hidden layer, such as `[16, 8]`; `[]` for none.
        activation: "relu", "leaky_relu", "tanh", "sigmoid", "identity" or your own `Activation`;
            or a list, with one for each hidden layer.
        optimizer: "adam", "momentum", "gd" for plain gradient descent, or your own function
            `(theta, g, state, alpha) -> (theta, state)`.
        learning_rate: The step size α, or a function from the epoch's number to α. None picks
            one that suits the optimizer.
        batch_size: The records in each step. None uses the whole set.
        epochs: A number runs exactly that many. None stops when more would not help.
        l2: The strength λ of the penalty on squared weights. None picks one that suits the data.
        scale: Whether to scale the inputs, and a Regressor's targets.
        init: The initial weights: "fan_in", "uniform" for (−½, ½), or your own function
            `(sizes, rng) -> [Layer(W, b), ...]`.
        seed: Decides the initial weights, the shuffling and dropout. None differs from run to run.
        output: The last layer's activation, which may also be "softmax". None suits the labels.
        loss: "cross_entropy", "binary_cross_entropy", "squared_error" or your own `Loss`. None
            suits the output.
        l1: The strength λ of the penalty on the weights' sizes, which pushes them to 0.
        dropout: The share of hidden units that each mini-batch leaves out.

    Attributes:
        network_: The trained network.
        history_: An `Epoch` for each epoch of training.
        encoder_: How the columns become the network's inputs.
        targets_: How the labels become its targets.
        settings_: The settings that training used.
        label_names_: The names of the labels' columns, if they had any.
    """

    task: ClassVar[str]

    network_: Network
    history_: list[Epoch]
    encoder_: Encoder
    targets_: Targets
    settings_: Settings
    label_names_: list[str]

    # For `diagnose`: some of the rows that training saw, and how it ended.
    training_sample_: Pair | None = None
    held_out_sample_: Pair | None = None
    training_rows_ = 0
    finished_, overflowed_ = True, False

    _trainer: Trainer
    _params_in_use: tuple[Any, ...]
    _cloned = _fitted_on_arrays = False

    def __init__(
        self,
        hidden: list[int] | tuple[int, ...] = (64,),
        activation: str | Activation | Sequence[str | Activation] = "relu",
        optimizer: str | Optimizer = "adam",
        learning_rate: float | Schedule | None = None,
        batch_size: int | None = 32,
        epochs: int | None = None,
        l2: float | None = None,
        scale: bool = True,
        init: str | Init = "fan_in",
        seed: int | None = 0,
        output: str | Activation | None = None,
        loss: str | Loss | None = None,
        l1: float = 0.0,
        dropout: float = 0.0,
    ) -> None:
        # Kept as given and checked by `fit`, as scikit-learn's `clone` requires.
        self.hidden = hidden
        self.activation = activation
        self.optimizer = optimizer
        self.learning_rate = learning_rate
        self.batch_size = batch_size
        self.epochs = epochs
        self.l2 = l2
        self.scale = scale
        self.init = init
        self.seed = seed
        self.output = output
        self.loss = loss
        self.l1 = l1
        self.dropout = dropout

    def fit(
        self: M,
        X: Any,
        y: Any,
        held_out: tuple[Any, Any] | None = None,
        watch: Callable[[Epoch], object] | None = None,
    ) -> M:
        """Train from new weights on the rows X and their labels y.

        `held_out`, a pair `(X, y)`, is scored after each epoch and never trained on. `watch` is
        called with each `Epoch`. After an error the model is as it was before the call; after
        Ctrl-C it keeps what it has learned.
        """
        with self._unchanged_after_error():
            records, held_out_records = self._encode(X, y, held_out)
            self._initialise(records)
            for epoch in self._train(self._trainer, records, held_out_records):
                if watch:
                    watch(epoch)
        return self

    def fit_epochs(
        self,
        X: Any,
        y: Any,
        held_out: tuple[Any, Any] | None = None,
        watch_batch: WatchBatch | None = None,
    ) -> Iterator[Epoch]:
        """Like `fit`, but one epoch runs for each item that you take from the result.

        Before and between epochs the model can predict, its weights can be edited, and a changed
        setting takes effect. One that would need new weights is refused. `watch_batch(done, total)`
        is called after each step of an epoch.
        """
        with self._unchanged_after_error():
            records, held_out_records = self._encode(X, y, held_out)
            self._initialise(records)
        return self._train(self._trainer, records, held_out_records, watch_batch)

    def partial_fit(self: M, X: Any, y: Any, classes: Any = None) -> M:
        """One more epoch on these rows, from the weights and optimizer state that the model has.

        A new model starts here, and learns its scaling and classes from these rows. If they lack
        some classes, list them all in `classes`.
        """
        with self._unchanged_after_error():
            if "network_" in vars(self):
                records = known_records(self.encoder_, self.targets_, X, y)
            else:
                records, _ = self._encode(X, y, classes=classes)
                self._initialise(records)
            number, settings = len(self.history_) + 1, self._current_settings(records)
            self.history_.append(self._trainer.epoch(number, self.network_, records, settings))
            self.overflowed_ = False
        return self

    def _encode(
        self, X: Any, y: Any, held_out: Any = None, classes: Any = None
    ) -> tuple[Records, Records | None]:
        """Learn how rows become inputs and labels become targets, and convert them."""
        rows, labels = as_pair(X, y)
        every_label = labels if classes is None else [*as_labels(classes), *labels]
        self.targets_, self.label_names_ = self._learn_targets(every_label), labels.names
        self.settings_ = checked_settings(
            self.get_params(), self.targets_.output, len(rows), len(rows[0])
        )
        self.encoder_ = Encoder.learn(rows, labels, self.task, self.settings_.scale)
        records = Records(self._inputs(rows), self.targets_.encode(labels))
        self.training_sample_, self.held_out_sample_ = sample(rows, labels, SAMPLE), None
        self.training_rows_, self._fitted_on_arrays = len(rows), is_array(X) or is_array(y)
        if held_out is None:
            return records, None
        if not isinstance(held_out, tuple | list) or len(held_out) != 2:
            raise PuremlpError("held_out is a pair: (X, y).")
        try:
            rows, labels = as_pair(held_out[0], held_out[1], self.label_names_)
            self.held_out_sample_ = sample(rows, labels, SAMPLE)
            return records, self.records(rows, labels)
        except PuremlpError as error:
            raise PuremlpError(f"In the held-out rows: {error}") from None

    def _initialise(self, records: Records) -> None:
        """Draw new weights, and check any parts of the student's own."""
        settings, inputs, outputs = self.settings_, self.encoder_.width, self.targets_.width
        require_reachable(records.targets, settings.output)
        require_room([inputs, *settings.hidden, outputs], settings.batch_in(len(records)))
        rng = Random(settings.seed)
        self.network_, self.history_ = settings.new_network(inputs, outputs, rng), []
        require_right_slopes(self.network_, records.targets)
        self._trainer, self._params_in_use = Trainer(self.targets_, rng), _params_of(self)
        self.finished_ = self.overflowed_ = False

    def _train(
        self,
        trainer: Trainer,
        records: Records,
        held_out: Records | None,
        watch_batch: WatchBatch | None = None,
    ) -> Iterator[Epoch]:
        """Run the epochs that were asked for or, if none were, those that early stopping allows."""

        def settings() -> Settings:
            if trainer is not self._trainer:
                raise PuremlpError("This run is over: the model has been fitted again since.")
            return self._current_settings(records)

        stopping = None
        try:
            for done in count():
                now = settings()
                if now.epochs is None:
                    stopping = stopping or EarlyStopping(
                        self.network_, records, self.targets_, watch_batch
                    )
                    if self.l2 is None and not done:
                        self.settings_ = now = now._replace(l2=stopping.l2(now))
                    if not stopping.allows_another(self.history_, now):
                        break
                elif done >= now.epochs:
                    break
                number = len(self.history_) + 1
                epoch = trainer.epoch(number, self.network_, records, now, held_out, watch_batch)
                self.history_.append(epoch)
                yield epoch
            self.finished_ = True
            # No batch has run since the last step, so an overflow there has not shown yet.
            if not _finite(outputs_of(self.network_, records.inputs[:8])):
                raise overflow(len(self.history_), now)
        except Overflow:
            self.overflowed_ = True
            raise

    def _current_settings(self, records: Records) -> Settings:
        """`settings_`, brought up to date with any change since the last epoch."""
        params, old = _params_of(self), self.settings_
        if all(map(is_, params, self._params_in_use)):
            return old
        given = self.get_params() | ({"l2": old.l2} if self.l2 is None else {})
        new = checked_settings(given, self.targets_.output)
        for name in FIXED:
            was = getattr(old, name)
            if getattr(new, name) != was and not isinstance(was, Absent):
                raise PuremlpError(
                    f"{name} cannot change once training has begun. Change it back, or call fit."
                )
        require_room(self.network_.sizes, new.batch_in(len(records)))
        if new.loss != old.loss:
            network = self.network_
            self.network_ = Network(network.layers, network.hidden, network.output, new.loss)
            require_right_slopes(self.network_, records.targets)
        self.settings_, self._params_in_use = new, params
        return new

    @contextmanager
    def _unchanged_after_error(self) -> Iterator[None]:
        before = dict(vars(self))
        try:
            yield
        except BaseException as error:
            if isinstance(error, Exception) or vars(self).get("_trainer") is before.get("_trainer"):
                self.__dict__ = before
            raise

    def read(self, path: str | PathLike[str], **options: Any) -> tuple[Rows, list[Any] | None]:
        """A file's rows, read just as the training file was, and their labels if it has any.

        The file is a table or IDX images. The options are `read_csv`'s `label`, `missing`,
        `header`, `decimal` and `encoding`. A row that lacks a label has None.
        """
        from .data.new_rows import read_like

        return read_like(path, self.encoder_.schema, **options)

    def encode(self, X: Any) -> Matrix:
        """The rows as the network sees them: filled in, scaled and one-hot."""
        return list(self._inputs(X))

    def records(self, X: Any, y: Any) -> Records | None:
        """The rows and labels, encoded. Those of a class that training never saw are left out."""
        return records_of(self.encoder_, self.targets_, X, y)

    def predict(self, X: Any) -> Any:
        """A prediction for each row of X, in the labels or units that `fit` was given.

        They come as a list or, if X is an array or a data frame, as a NumPy array.
        """
        return self._like(X, [self.targets_.decode(output) for output in self._outputs(X)])

    def score(self, X: Any, y: Any) -> float:
        """A Classifier's accuracy on these rows, or a Regressor's R²."""
        rows, labels = as_pair(X, y, self.label_names_)
        if len(rows) == 1 and isinstance(self, Regressor):
            raise PuremlpError(metrics.ONE_ROW)
        marks = self.targets_.marks(self._outputs(rows), self.targets_.encode(labels))
        return self.targets_.score(marks)

    def activations(self, X: Any) -> list[Any]:
        """Each layer's outputs, with a row for each record. The output layer comes last."""
        found: list[Matrix] = [[] for _ in self.network_.layers]
        for signals in forward_in_chunks(self.network_, self._inputs(X)):
            for rows, (_, _, A) in zip(found, signals):
                rows += transpose(A)
        return [self._like(X, rows) for rows in found]

    def gradients(self, X: Any, y: Any) -> list[Layer]:
        """∂L/∂W and ∂L/∂b for each layer, where L is the mean loss on these rows.

        Like the loss in `history_`, L leaves out the penalties. No unit is dropped.
        """
        records = known_records(self.encoder_, self.targets_, X, y)
        if self.loss is not self._params_in_use[Settings._fields.index("loss")]:
            self._current_settings(records)  # a loss that was set since training takes effect
        network = self.network_
        total = [0.0] * len(flatten(network.layers))
        for signals, Y in chunks_of(network, records):
            g, share = flatten(batch.backward(network, signals, Y)), len(Y[0]) / len(records)
            total = [total_i + share * g_i for total_i, g_i in zip(total, g)]
        return unflatten(total, like=network.layers)

    def diagnose(self, X: Any = None, y: Any = None) -> "Diagnosis":
        """What, if anything, went wrong in training, with the evidence and one change to try.

        A model keeps a sample of its training rows for this. A loaded one needs `X` and `y`.
        """
        from .tutor.diagnose import diagnose  # it stands above the models, and retrains them

        return diagnose(self, X, y)

    def save(self, path: str | PathLike[str]) -> None:
        """Write the model to one JSON file, which `load` opens."""
        from .training import model_file

        parts = {name: getattr(self, name + "_") for name in model_file.Saved._fields}
        model_file.write(path, model_file.Saved(**parts))

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The settings, by name."""
        return dict(zip(Settings._fields, _params_of(self)))

    def set_params(self: M, **settings: Any) -> M:
        """Change settings, for the next epoch or the next `fit`."""
        for name in settings.keys() - Settings._fields:
            raise PuremlpError(f"There is no setting {name!r}, only {', '.join(Settings._fields)}.")
        vars(self).update(settings)
        return self

    @property
    def label_name_(self) -> str | None:
        """The name of the label's column, if it had one."""
        return ", ".join(self.label_names_) or None

    @property
    def source_columns_(self) -> list[str]:
        """Every column of the file that the rows came from, if they did."""
        return self.encoder_.schema.source

    @property
    def n_features_in_(self) -> int:
        """The number of columns that the model was trained on."""
        return len(self.encoder_.columns)

    def __repr__(self) -> str:
        defaults = Model().get_params()
        changed = [
            f"{k}={_shown(v)}" for k, v in self.get_params().items() if repr(v) != repr(defaults[k])
        ]
        return f"{type(self).__name__}({', '.join(changed)})"

    def __sklearn_tags__(self) -> Any:
        return tags(isinstance(self, Classifier))

    def __sklearn_clone__(self: M) -> M:
        """An untrained copy for scikit-learn, which wants arrays back even if it passes lists."""
        clone = type(self)(**deepcopy(self.get_params()))
        clone._cloned = True
        return clone

    def _learn_targets(self, labels: list[Any]) -> Targets:
        raise NotImplementedError

    if not TYPE_CHECKING:  # or a type checker would accept any attribute

        def __getattr__(self, name: str) -> NoReturn:
            learned = name.endswith("_") and not name.startswith("_")
            if learned and "network_" not in vars(self):
                raise NotTrained("This model has not been trained yet: call fit(X, y) first.")
            raise AttributeError(
                f"{type(self).__name__} has no attribute {name!r}", name=name, obj=self
            )

    def _like(self, X: Any, values: list[Any]) -> Any:
        """Arrays out where arrays came in."""
        return as_array(values) if self._cloned or is_array(X) else values

    def _inputs(self, X: Any) -> Iterator[list[float]]:
        return self.encoder_.encode(self.encoder_.rows(X))

    def _outputs(self, X: Any) -> Iterator[Vector]:
        """Each row's output in turn, since many rows by many classes would fill memory."""
        chunks = forward_in_chunks(self.network_, self._inputs(X))
        for n, output in enumerate(y for signals in chunks for y in transpose(signals[-1].A)):
            if not _finite([output]):
                raise PuremlpError(
                    f"The numbers overflowed on row {n + 1}: its values are too large, or the "
                    "weights are, after training with too high a learning rate."
                )
            yield output


class Classifier(Model):
    """Predicts a class, by default with a softmax output. `Model` has the settings.

    Give it a list of labels for each row, such as `[0, 1]`, to predict several at once. The
    outputs are then sigmoids, and a row counts as right only if all its labels are.
    """

    task = "classification"
    targets_: Classes | SeveralLabels

    @property
    def classes_(self) -> Any:
        """For each output, its class, in sorted order; with several labels, its label's place."""
        labels = self.targets_.labels
        return as_array(labels) if self._cloned or self._fitted_on_arrays else labels

    def predict_proba(self, X: Any) -> Any:
        """For each row of X, the probability of each of `classes_`: lists, or an array."""
        output = self.network_.output
        if output not in ("softmax", "sigmoid"):
            raise PuremlpError(
                f"The outputs of {name_of(output)!r} are not probabilities. "
                "model.activations(X)[-1] gives them as they are."
            )
        outputs = self._outputs(X)
        if output == "sigmoid" and isinstance(self.targets_, Classes):  # each judges on its own
            outputs = ([y_k / sum(y) if any(y) else 1 / len(y) for y_k in y] for y in outputs)
        return self._like(X, list(outputs))

    def _learn_targets(self, labels: list[Any]) -> Targets:
        return SeveralLabels.learn(labels) if isinstance(labels[0], list) else Classes.learn(labels)


class Regressor(Model):
    """Predicts numbers, by default with an identity output. `Model` has the settings."""

    task = "regression"
    targets_: Quantities

    def _learn_targets(self, labels: list[Any]) -> Targets:
        # Any other output has a range of its own, in which the targets are meant as they are.
        unbounded = checked_settings(self.get_params(), Quantities.output).output == "identity"
        return Quantities.learn(labels, self.scale and unbounded)


def load(path: str | PathLike[str]) -> Classifier | Regressor:
    """Open a model that `save` or `puremlp train --save` wrote."""
    from .training import model_file

    saved = model_file.read(path)
    kind = Regressor if isinstance(saved.targets, Quantities) else Classifier
    model = kind(**saved.settings._asdict())
    vars(model).update({name + "_": part for name, part in saved._asdict().items()})
    model._trainer = Trainer(saved.targets, Random(saved.settings.seed))
    model._params_in_use = _params_of(model)
    return model


def _shown(setting: object) -> str:
    """A setting as it would be typed: a part of the student's own goes by its name."""
    if isinstance(setting, list):
        return f"[{', '.join(map(_shown, setting))}]"
    own = callable(setting) or isinstance(setting, Activation | Loss)
    return name_of(setting) if own else repr(setting)


def _finite(outputs: Matrix) -> bool:
    return math.isfinite(sum(map(sum, outputs)))
