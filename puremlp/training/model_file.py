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
from ..data.pixels import FEWEST_PIXELS
from ..data.schema import Field, Schema
from ..data.table import numbered
from .encoding import Categories, Encoder, Numbers, field_for
from .loop import Epoch
from .own_parts import Absent
from .settings import Settings, checked_settings, require_room
from .targets import Classes, Quantities, SeveralLabels, Targets

FORMAT = "puremlp model"
VERSION = 2
SETTINGS_NEW_IN_2 = {"output": None, "loss": None, "l1": 0.0, "dropout": 0.0}
READING = {"decimal": str, "unit": str, "missing": list, "screened": bool}  # of a `Field`

T = TypeVar("T")


class Saved(NamedTuple):
    """What a model file holds. Each part is the model's attribute of the same name."""

    network: Network
    encoder: Encoder
    targets: Targets
    settings: Settings
    history: list[Epoch]
    label_names: list[str]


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
    schema = encoder.schema
    return {
        "format": FORMAT,
        "version": VERSION,
        **task,
        "label": ", ".join(saved.label_names) or None,
        "label_columns": [
            {"name": f.name} | ({} if f.values is None else {"values": f.values}) | _reading(f)
            for f in schema.labels
        ],
        "source_columns": schema.source,
        "pixels": encoder.pixels,
        "columns": [
            {"name": f.name if encoder.names else None} | column._asdict() | _reading(f)
            for f, column in zip(schema.features, encoder.columns)
        ],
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


def _reading(field: Field) -> dict[str, Any]:
    """How a column is read, as far as that differs from the defaults."""
    return {k: getattr(field, k) for k in READING if getattr(field, k) != Field._field_defaults[k]}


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
    """Version 1 has one label, and no record of how to read a column, so the defaults serve."""
    label: dict[str, Any] = {"name": document.get("label") or "label"}
    if document.get("task") == "regression":
        count = len(_get(document, "targets", list))
        labels = [label] if count == 1 else [{"name": f"label {k + 1}"} for k in range(count)]
    elif any(isinstance(name, str) for name in _get(document, "classes", list)):
        labels = [label | {"values": sorted(set(map(str, document["classes"])))}]
    else:
        labels = [label]
    settings, columns = _get(document, "settings", dict), _list(document, "columns", dict)
    one_scale = all(
        (c.get("centre"), c.get("spread")) == (0, columns[0].get("spread")) for c in columns
    )
    return document | {
        "version": 2,
        "label_columns": labels,
        "pixels": settings.get("scale") is True and len(columns) >= FEWEST_PIXELS and one_scale,
        "settings": settings | SETTINGS_NEW_IN_2,
    }


def _saved(document: dict[str, Any]) -> Saved:
    if _get(document, "version", int) == 1:
        document = _from_version_1(document)
    _require(_get(document, "version", int) == VERSION, "Its version is not one that exists.")
    network, targets = _network(_get(document, "network", dict)), _targets(document)
    given = _get(document, "settings", dict)
    _require(given.keys() >= set(Settings._fields), "Some of its settings are missing.")
    settings = checked_settings(
        {k: _as_setting(k, given[k]) for k in Settings._fields}, targets.output
    )
    encoder = _encoder(document, settings.scale)
    inputs, *_, outputs = network.sizes
    _require(inputs == encoder.width, "Its columns do not match the network's inputs.")
    _require(outputs == targets.width, "Its classes or targets do not match the network's outputs.")
    history = [_epoch(epoch) for epoch in _list(document, "history", dict)]
    named = document.get("label") is not None and _get(document, "label", str)
    label_names = encoder.schema.label_names if named else []
    return Saved(network, encoder, targets, settings, history, label_names)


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


def _encoder(document: dict[str, Any], scaled: bool) -> Encoder:
    parts, pixels = _list(document, "columns", dict), _get(document, "pixels", bool)
    named = any(part.get("name") is not None for part in parts)
    names = [_get(part, "name", str) if named else numbered(j) for j, part in enumerate(parts)]
    _require(len(set(names)) == len(names), "Two columns have the same name.")
    columns = [_column(part) for part in parts]
    scales = {c[1:] if isinstance(c, Numbers) else None for c in columns}
    _require(not pixels or (len(scales) == 1 and None not in scales), "Its pixels differ in scale.")
    features = [field_for(_field(n, part), c, scaled) for n, part, c in zip(names, parts, columns)]
    labels = [_field(_get(p, "name", str), p) for p in _list(document, "label_columns", dict)]
    _require(bool(labels), "'label_columns' is empty.")
    task = "regression" if document["task"] == "regression" else "classification"
    schema = Schema(features, labels, task, _list(document, "source_columns", str))
    return Encoder(columns, names if named else None, schema, pixels)


def _field(name: str, part: dict[str, Any]) -> Field:
    reading: dict[str, Any] = {k: _get(part, k, kind) for k, kind in READING.items() if k in part}
    reading["missing"] = tuple(_list(part, "missing", str)) if "missing" in part else ()
    _require(reading.get("decimal", "") in ("", ".", ","), "A decimal mark is wrong.")
    return Field(name, _list(part, "values", str) if "values" in part else None, **reading)


def _column(part: dict[str, Any]) -> Numbers | Categories:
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
