"""A trained model as one JSON file. The format is described in model-file.md."""

import json
import math
from typing import Any, NamedTuple, TypeVar

from .. import limits
from ..core.activations import Activation
from ..core.errors import PuremlpError
from ..core.losses import Loss
from ..core.network import Network, flatten, name_of
from ..data.files import FilePath, open_bytes, write_atomically
from .encoding import Categories, Column, Encoder, Numbers
from .loop import Epoch
from .own_parts import Absent
from .settings import Settings, checked_settings, require_room
from .targets import Classes, Quantities, SeveralLabels, Targets

FORMAT = "puremlp model"
VERSION = 2
NEW_IN_2 = {
    "output": None,
    "loss": None,
    "l1": 0.0,
    "dropout": 0.0,
}  # settings, with their defaults

T = TypeVar("T")


class Saved(NamedTuple):
    """What a model file holds. Each part is the model's attribute of the same name."""

    network: Network
    encoder: Encoder
    targets: Targets
    settings: Settings
    history: list[Epoch]
    label_name: str | None
    source_columns: list[str]


def write(path: FilePath, saved: Saved) -> None:
    """Write the file whole or not at all, and only if `read` would accept it."""
    for activation in saved.network.activations:
        if isinstance(activation, Activation):
            raise PuremlpError(
                f"This model cannot be saved: it needs your activation {name_of(activation)!r} to "
                "predict, and a model file holds no code. Its weights are in model.network_.layers."
            )
    try:
        text = _laid_out(_document(saved)) + "\n"
        limits.require_within(limits.MODEL_BYTES, len(text.encode(errors="replace")), "bytes")
        _saved(json.loads(text))
    except (TypeError, ValueError, OverflowError) as error:
        raise PuremlpError(f"This model cannot be saved. {error}") from None
    write_atomically(path, text)


def read(path: FilePath) -> Saved:
    """Read a model file, and check every part of it. Nothing in the file is ever run."""
    with open_bytes(path, limits.MODEL_BYTES) as file:
        content = file.read(limits.MODEL_BYTES)
    try:
        document = json.loads(content)
    except (ValueError, RecursionError) as error:
        if FORMAT.encode() in content[:100]:
            raise PuremlpError(f"{path} is cut off or damaged: {error}.") from None
        document = None
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise PuremlpError(f"{path} is not a puremlp model. `puremlp train --save` writes one.")
    version = document.get("version")
    if isinstance(version, int) and version > VERSION:
        raise PuremlpError(
            f"{path} is in version {version} of the format, and this puremlp reads version "
            f"{VERSION}. Install a newer puremlp."
        )
    try:
        return _saved(document)
    except (PuremlpError, OverflowError) as error:
        raise PuremlpError(f"{path} is damaged. {error}") from None


def _document(saved: Saved) -> dict[str, Any]:
    network, encoder, targets = saved.network, saved.encoder, saved.targets
    if isinstance(targets, Classes):
        task = {"task": "classification", "classes": targets.labels}
    elif isinstance(targets, SeveralLabels):
        task = {"task": "several labels", "classes": [classes.labels for classes in targets.each]}
    else:
        task = {"task": "regression", "targets": [scale._asdict() for scale in targets.scales]}
    names: list[Any] = encoder.names or [None] * len(encoder.columns)
    return {
        "format": FORMAT,
        "version": VERSION,
        **task,
        "label": saved.label_name,
        "source_columns": saved.source_columns,
        "columns": [{"name": name, **c._asdict()} for name, c in zip(names, encoder.columns)],
        "settings": {name: _as_data(value) for name, value in saved.settings._asdict().items()},
        "network": {
            "hidden": network.hidden,
            "output": network.output,
            "loss": _as_data(network.loss),
            "layers": [{"W": W, "b": b} for W, b in network.layers],
        },
        "history": [
            {k: v if v is None or math.isfinite(v) else None for k, v in epoch._asdict().items()}
            for epoch in saved.history
        ],
    }


def _as_data(setting: object) -> object:
    """A function of the student's own is recorded by its name alone."""
    if isinstance(setting, list):
        return [*map(_as_data, setting)]
    own = callable(setting) or isinstance(setting, Activation | Loss)
    return {"own": name_of(setting)} if own else setting


def _as_setting(name: str, data: object) -> Any:
    if not isinstance(data, dict):
        return data
    absent = Absent(name, _get(data, "own", str))
    return Loss(absent, absent) if name == "loss" else absent


def _from_version_1(document: dict[str, Any]) -> dict[str, Any]:
    return document | {"version": 2, "settings": _get(document, "settings", dict) | NEW_IN_2}


def _saved(document: dict[str, Any]) -> Saved:
    if _get(document, "version", int) == 1:
        document = _from_version_1(document)
    _require(_get(document, "version", int) == VERSION, "Its version is not one that exists.")
    network, encoder = _network(_get(document, "network", dict)), _encoder(document)
    targets = _targets(document)
    inputs, *_, outputs = network.sizes
    _require(inputs == encoder.width, "Its columns do not match the network's inputs.")
    _require(outputs == targets.width, "Its classes or targets do not match the network's outputs.")
    settings = _get(document, "settings", dict)
    _require(settings.keys() >= set(Settings._fields), "Some of its settings are missing.")
    return Saved(
        network,
        encoder,
        targets,
        checked_settings(
            {k: _as_setting(k, v) for k, v in settings.items() if k in Settings._fields},
            targets.output,
        ),
        [_epoch(epoch) for epoch in _list(document, "history", dict)],
        None if document.get("label") is None else _get(document, "label", str),
        _list(document, "source_columns", str),
    )


def _network(part: dict[str, Any]) -> Network:
    layers: Any = [
        (_list(layer, "W", list), _get(layer, "b", list)) for layer in _list(part, "layers", dict)
    ]
    limits.require_within(limits.LAYERS, len(layers) - 1, "hidden layers")
    numbers = all(isinstance(v, int | float) and not isinstance(v, bool) for v in flatten(layers))
    _require(numbers, "A weight or a bias is not a number.")
    loss = _as_setting("loss", part.get("loss", ""))
    network = Network(layers, part.get("hidden", ""), _get(part, "output", str), loss)
    require_room(network.sizes)
    return network


def _encoder(document: dict[str, Any]) -> Encoder:
    parts = _list(document, "columns", dict)
    named = any(part.get("name") is not None for part in parts)
    names = [_get(part, "name", str) for part in parts] if named else None
    _require(not names or len(set(names)) == len(names), "Two columns have the same name.")
    return Encoder([_column(part) for part in parts], names)


def _column(part: dict[str, Any]) -> Column:
    if "values" not in part:
        return _numbers(part)
    fill, values = _get(part, "fill", str), _list(part, "values", str)
    _require(fill in values and len(set(values)) == len(values), "A column's values are wrong.")
    return Categories(fill, values)


def _numbers(part: dict[str, Any]) -> Numbers:
    numbers = Numbers(*(_number(part, name) for name in Numbers._fields))
    _require(numbers.spread > 0, "A spread is not above 0.")
    return numbers


def _targets(document: dict[str, Any]) -> Targets:
    if document.get("task") == "regression":
        return Quantities([_numbers(part) for part in _list(document, "targets", dict)])
    if document.get("task") == "several labels":
        return SeveralLabels([*map(_classes, _list(document, "classes", list))])
    _require(document.get("task") == "classification", "'task' is missing or unknown.")
    return _classes(_get(document, "classes", list))


def _classes(labels: list[Any]) -> Classes:
    plain = all(isinstance(label, str | int | float) for label in labels)
    _require(plain, "Every class must be a word or a number.")
    _require(len(set(labels)) == len(labels), "A class is listed twice.")
    return Classes(labels)


def _epoch(part: dict[str, Any]) -> Epoch:
    """A measure is null where there were no held-out rows, or where it overflowed."""
    measures: dict[str, Any] = {
        name: Epoch._field_defaults.get(name, math.nan)
        if part.get(name) is None
        else _number(part, name)
        for name in Epoch._fields[1:]
    }
    return Epoch(_get(part, "number", int), **measures)


def _get(part: dict[str, Any], name: str, kind: type[T]) -> T:
    value = part.get(name)
    if not isinstance(value, kind):
        raise PuremlpError(f"{name!r} is missing, or of the wrong kind.")
    return value


def _list(part: dict[str, Any], name: str, kind: type[T]) -> list[T]:
    items = _get(part, name, list)
    _require(all(isinstance(item, kind) for item in items), f"{name!r} holds a wrong entry.")
    return items


def _number(part: dict[str, Any], name: str) -> float:
    value = part.get(name)
    if not isinstance(value, int | float) or not math.isfinite(value):
        raise PuremlpError(f"{name!r} is missing, or not a finite number.")
    return float(value)


def _require(condition: bool, complaint: str) -> None:
    if not condition:
        raise PuremlpError(complaint)


def _laid_out(value: Any, indent: str = "") -> str:
    """JSON with a line for each row of weights, each column and each epoch."""
    inner = indent + "  "
    if isinstance(value, dict) and (not indent or any(map(_is_nested, value.values()))):
        lines = [f'{inner}"{key}": {_laid_out(part, inner)}' for key, part in value.items()]
        return "{\n" + ",\n".join(lines) + f"\n{indent}}}"
    if _is_nested(value):
        return "[\n" + ",\n".join(inner + _laid_out(part, inner) for part in value) + f"\n{indent}]"
    return json.dumps(value, ensure_ascii=False)


def _is_nested(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and isinstance(value[0], list | dict)
