"""Classifier and Regressor: a network with everything that real data needs around it."""

import math
from collections.abc import Callable, Iterator
from os import PathLike
from random import Random
from typing import TYPE_CHECKING, Any, ClassVar, NoReturn, Self

from .core.errors import PuremlpError
from .core.kernels import pack
from .core.network import Network
from .core.shapes import Matrix
from .training import loop, metrics
from .training.encoding import Encoder
from .training.inputs import as_labels, as_rows, column_names
from .training.loop import Epoch, Records, WatchBatch
from .training.settings import INITS, Settings, checked_settings, require_room
from .training.targets import Classes, Quantities

if TYPE_CHECKING:
    from .tutor.diagnose import Diagnosis

SAMPLE = 300  # training records kept for `diagnose`

Targets = Classes | Quantities


class NotTrained(PuremlpError, AttributeError):
    """Something was asked of a model that only training gives it."""


class Model:
    """What Classifier and Regressor share.

    Args:
        hidden: The units in each hidden layer, such as `[16, 8]`; `[]` for none.
        activation: The hidden layers' "tanh", "relu", "sigmoid" or "identity".
        optimizer: "adam", "momentum", or "gd" for plain gradient descent.
        learning_rate: The step size α. None picks one that suits the optimizer.
        batch_size: The records in each step. None uses the whole set.
        epochs: A number runs exactly that many. None stops when the training loss stops falling.
        l2: The strength λ of the penalty on large weights. None picks one for the table's size.
        scale: Whether to scale the inputs, and a Regressor's targets.
        init: The initial weights: "fan_in", or "uniform" for (−½, ½).
        seed: Decides the initial weights and the shuffling. None differs from run to run.

    Attributes:
        network_: The trained network.
        history_: An `Epoch` for each epoch of training.
        encoder_: How the columns become the network's inputs.
        targets_: How the labels become its targets.
        settings_: The settings that training used.
        label_name_: The name of the label's column, if it had one.
        source_columns_: Every column of the file that the rows came from, if they did.
    """

    task: ClassVar[str]
    _output: ClassVar[str]
    _score: ClassVar[loop.Score]

    network_: Network
    history_: list[Epoch]
    encoder_: Encoder
    targets_: Targets
    settings_: Settings
    label_name_: str | None
    source_columns_: list[str]
    _sample: Records | None = None
    _finished = True

    def __init__(
        self,
        hidden: list[int] | tuple[int, ...] = (64,),
        activation: str = "relu",
        optimizer: str = "adam",
        learning_rate: float | None = None,
        batch_size: int | None = 32,
        epochs: int | None = None,
        l2: float | None = None,
        scale: bool = True,
        init: str = "fan_in",
        seed: int | None = 0,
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

    def fit(
        self,
        X: Any,
        y: Any,
        held_out: tuple[Any, Any] | None = None,
        watch: Callable[[Epoch], object] | None = None,
    ) -> Self:
        """Train from new weights on the rows X and their labels y.

        `held_out`, a pair `(X, y)`, is scored after each epoch and never trained on. `watch` is
        called with each `Epoch`. After an error the model is as it was before the call.
        """
        before = dict(vars(self))
        try:
            for epoch in self.fit_epochs(X, y, held_out):
                if watch:
                    watch(epoch)
        except PuremlpError:
            self.__dict__ = before
            raise
        return self

    def fit_epochs(
        self,
        X: Any,
        y: Any,
        held_out: tuple[Any, Any] | None = None,
        watch_batch: WatchBatch | None = None,
    ) -> Iterator[Epoch]:
        """Like `fit`, but one epoch runs for each item that you take from the result.

        Before and between epochs the model can predict, and its weights can be edited.
        `watch_batch(done, total)` is called after each step of an epoch.
        """
        rows = as_rows(X)
        settings = checked_settings(self.get_params(), len(rows), len(rows[0]))
        labels = as_labels(y, len(rows))
        targets = self._learn_targets(labels, settings)
        encoder = Encoder.learn(rows, column_names(X), settings.scale)
        sizes = [encoder.width, *settings.hidden, targets.width]
        require_room(sizes, min(settings.batch_size or len(rows), len(rows)))
        records = Records(pack(encoder.encode(rows)), targets.encode(labels))
        watched = None if held_out is None else _held_out(held_out, encoder, targets)

        rng = Random(settings.seed)
        network = Network(INITS[settings.init](sizes, rng), settings.activation, self._output)
        self.network_, self.encoder_, self.targets_ = network, encoder, targets
        self.settings_, self.history_, self._finished = settings, [], False
        self.label_name_ = y.name if isinstance(getattr(y, "name", None), str) else None
        self.source_columns_ = (
            list(X.source) if isinstance(X, list) and hasattr(X, "source") else []
        )
        self._sample = _sample(records)

        def epochs(history: list[Epoch], sample: Records) -> Iterator[Epoch]:
            score = type(self)._score
            for epoch in loop.train(network, records, settings, rng, score, watched, watch_batch):
                history.append(epoch)
                yield epoch
            self._finished = True
            # No batch has run since the last step, so an overflow there has not shown yet.
            if not _finite(loop.outputs_of(network, sample.inputs[:8])):
                raise loop.overflow(len(history), settings)

        return epochs(self.history_, self._sample)

    def encode(self, X: Any) -> Matrix:
        """The rows as the network sees them: filled in, scaled and one-hot."""
        return list(self.encoder_.encode(self.encoder_.align(as_rows(X), column_names(X))))

    def predict(self, X: Any) -> list[Any]:
        """A prediction for each row of X, in the labels or units that `fit` was given."""
        return [self.targets_.decode(output) for output in self._outputs(X)]

    def score(self, X: Any, y: Any) -> float:
        """A Classifier's accuracy on these rows, or a Regressor's R²."""
        outputs = self._outputs(X)
        if len(outputs) == 1 and isinstance(self, Regressor):
            raise PuremlpError(metrics.ONE_ROW)
        return type(self)._score(outputs, self.targets_.encode(as_labels(y, len(outputs))))

    def diagnose(self, X: Any = None, y: Any = None) -> "Diagnosis":
        """What, if anything, went wrong in training, with the evidence and one change to try.

        A model keeps a sample of its training rows for this. A loaded one needs `X` and `y`.
        """
        from .tutor.diagnose import diagnose

        run = self.network_, self.history_, self.settings_
        sample, given = self._sample, X is not None or y is not None
        if given:
            sample = _sample(_known_records(X, y, self.encoder_, self.targets_))
        if sample is None:
            raise PuremlpError("A saved model holds no rows. Pass some: model.diagnose(X, y).")
        if not sample.inputs:
            raise PuremlpError("None of these labels is among the model's classes.")
        return diagnose(*run, sample, self.targets_, self._finished, given)

    def save(self, path: str | PathLike[str]) -> None:
        """Write the model to one JSON file, which `load` opens."""
        from .training import model_file

        parts = {name: getattr(self, name + "_") for name in model_file.Saved._fields}
        model_file.write(path, model_file.Saved(**parts))

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The settings, by name."""
        return {name: getattr(self, name) for name in Settings._fields}

    def set_params(self, **settings: Any) -> Self:
        """Change settings for the next `fit`."""
        for name in settings.keys() - Settings._fields:
            raise PuremlpError(f"There is no setting {name!r}, only {', '.join(Settings._fields)}.")
        vars(self).update(settings)
        return self

    @property
    def n_features_in_(self) -> int:
        """The number of columns that the model was trained on."""
        return len(self.encoder_.columns)

    def __repr__(self) -> str:
        defaults = Model().get_params()
        changed = [
            f"{k}={v!r}" for k, v in self.get_params().items() if repr(v) != repr(defaults[k])
        ]
        return f"{type(self).__name__}({', '.join(changed)})"

    def __sklearn_tags__(self) -> Any:
        """The kind of estimator. Only scikit-learn calls this, so it is there to import."""
        from sklearn import utils

        classifier = isinstance(self, Classifier)
        return utils.Tags(
            estimator_type="classifier" if classifier else "regressor",
            target_tags=utils.TargetTags(required=True, multi_output=not classifier),
            classifier_tags=utils.ClassifierTags() if classifier else None,
            regressor_tags=None if classifier else utils.RegressorTags(),
            input_tags=utils.InputTags(allow_nan=True, string=True, categorical=True),
        )

    def _learn_targets(self, labels: list[Any], settings: Settings) -> Targets:
        raise NotImplementedError

    if not TYPE_CHECKING:  # or a type checker would accept any attribute

        def __getattr__(self, name: str) -> NoReturn:
            learned = name.endswith("_") and not name.startswith("_")
            if learned and "network_" not in vars(self):
                raise NotTrained("This model has not been trained yet: call fit(X, y) first.")
            raise AttributeError(
                f"{type(self).__name__} has no attribute {name!r}", name=name, obj=self
            )

    def _outputs(self, X: Any) -> Matrix:
        rows = self.encoder_.align(as_rows(X), column_names(X))
        outputs = loop.outputs_of(self.network_, pack(self.encoder_.encode(rows)))
        if not _finite(outputs):
            n = next(n for n, output in enumerate(outputs) if not _finite([output]))
            raise PuremlpError(
                f"The numbers overflowed on row {n + 1}: its values are too large, or the weights "
                "are, after training with too high a learning rate."
            )
        return outputs


class Classifier(Model):
    """Predicts a class: a softmax output, trained on cross-entropy. `Model` has the settings."""

    task = "classification"
    _output = "softmax"
    _score = metrics.accuracy
    targets_: Classes

    @property
    def classes_(self) -> list[Any]:
        """The labels, sorted. Output unit k stands for `classes_[k]`."""
        return self.targets_.labels

    def predict_proba(self, X: Any) -> Matrix:
        """For each row of X, the probability of each of `classes_`."""
        return self._outputs(X)

    def _learn_targets(self, labels: list[Any], settings: Settings) -> Targets:
        return Classes.learn(labels)


class Regressor(Model):
    """Predicts numbers: an identity output, trained on squared error. `Model` has the settings."""

    task = "regression"
    _output = "identity"
    _score = metrics.r_squared
    targets_: Quantities

    def _learn_targets(self, labels: list[Any], settings: Settings) -> Targets:
        return Quantities.learn(labels, settings.scale)


def load(path: str | PathLike[str]) -> Classifier | Regressor:
    """Open a model that `save` or `puremlp train --save` wrote."""
    from .training import model_file

    saved = model_file.read(path)
    kind = Classifier if isinstance(saved.targets, Classes) else Regressor
    model = kind(**saved.settings._asdict())
    vars(model).update({name + "_": part for name, part in saved._asdict().items()})
    return model


def _held_out(pair: Any, encoder: Encoder, targets: Targets) -> Records | None:
    if not isinstance(pair, tuple | list) or len(pair) != 2:
        raise PuremlpError("held_out is a pair: (X, y).")
    try:
        records = _known_records(pair[0], pair[1], encoder, targets)
    except PuremlpError as error:
        raise PuremlpError(f"In the held-out rows: {error}") from None
    return records if records.inputs else None


def _known_records(X: Any, y: Any, encoder: Encoder, targets: Targets) -> Records:
    """The encoded rows, less those of a class that training never saw, which have no loss."""
    rows = encoder.align(as_rows(X), column_names(X))
    inputs, encoded = pack(encoder.encode(rows)), targets.encode(as_labels(y, len(rows)))
    known = [n for n, t in enumerate(encoded) if any(t) or isinstance(targets, Quantities)]
    return Records([inputs[n] for n in known], [encoded[n] for n in known])


def _sample(records: Records) -> Records:
    return Records(*(part[:SAMPLE] for part in loop.shuffled(records, Random(0))))


def _finite(outputs: Matrix) -> bool:
    return math.isfinite(sum(map(sum, outputs)))
