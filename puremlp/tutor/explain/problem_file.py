"""A problem from files: one that a student types (see explain.md), or a saved model and a row."""

import json
from typing import Any

from ... import limits
from ...core import scalar
from ...core.errors import PuremlpError
from ...core.network import Layer, Network
from ...core.shapes import Matrix, Vector, shape
from ...data.files import FilePath, open_bytes
from ...models import Model
from ...remedies import option
from ...training.settings import require_room
from ...training.targets import Classes
from .problem import Problem, finite_number, pose, usual_output

KEYS = ["layers", "hidden", "output", "loss", "x", "target", "learning_rate"]


def read_json(path: FilePath) -> dict[str, Any]:
    """The file's one object, which may be a problem or a saved model."""
    with open_bytes(path, limits.MODEL_BYTES) as file:
        content = file.read(limits.MODEL_BYTES)
    try:
        document = json.loads(content, object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        raise PuremlpError(
            f"{path} is not JSON at line {error.lineno}, column {error.colno}: {error.msg}.\n"
            'JSON wants "straight double quotes", numbers like 0.5 and -0.5, no comments, '
            "and no comma before ] or }."
        ) from None
    except (ValueError, RecursionError) as error:
        raise PuremlpError(f"{path} cannot be read as JSON: {error}") from None
    if not isinstance(document, dict):
        raise PuremlpError(f'{path} must hold one object: {{"layers": [...], "x": [...], ...}}.')
    return document


def typed_problem(document: dict[str, Any]) -> Problem:
    """The problem that a student's file describes. A key that is not known is refused."""
    for key in document:
        if key not in KEYS:
            raise PuremlpError(f"There is no key {key!r:.40}, only {', '.join(KEYS)}.")
    given = document.get("layers")
    if not isinstance(given, list):
        raise PuremlpError('"layers" must be a list, such as [{"W": [[0.1, 0.2]], "b": [0.3]}].')
    limits.require_within(limits.LAYERS + 1, len(given), "layers")
    layers = [_layer(layer, k + 1) for k, layer in enumerate(given)]
    choices = {key: _name(document[key]) for key in ("hidden", "output", "loss") if key in document}
    choices.setdefault("output", usual_output(len(layers and layers[-1].b), choices.get("loss")))
    network = Network(layers, **choices)
    require_room(network.sizes)
    for key in ("x", "target"):
        if key not in document:
            raise PuremlpError(f'The file has no "{key}". Add one, or pass {option(key)}.')
    return pose(network, document["x"], document["target"], document.get("learning_rate"))


def model_problem(model: Model, row: Any, label: Any, learning_rate: float | None) -> Problem:
    """The problem for a row and its label as they were typed or, without them, an average row."""
    if row is None and label is None:
        # A row with every cell missing is filled in with each column's usual value.
        row, label = (
            [None] * model.n_features_in_,
            model.targets_.decode([0.0] * model.targets_.width),
        )
        problem = pose(model, row, label, learning_rate)
        remark = "No record was given, so this is an average row."
        return problem._replace(remarks=(remark, *problem.remarks))
    if row is None or label is None:
        raise PuremlpError(
            f"A record needs both a row, from {option('x')} or {option('data')}, and its label, "
            f"from that file or {option('target')}."
        )
    if isinstance(label, str) and not isinstance(model.targets_, Classes):
        label = label.split(",")  # one class may have a comma in its name
    return pose(model, row, label, learning_rate)


def record_in(path: FilePath, model: Model, n: int, **reading: Any) -> tuple[Any, Any]:
    """Row n of a file, counted from 1, and its label if it has one."""
    X, y = model.read(path, **reading)
    if not 1 <= n <= len(X):
        raise PuremlpError(f"{path} has no row {n}: its rows are 1 to {len(X)}.")
    return X[n - 1], None if y is None else y[n - 1]


def to_json(problem: Problem) -> str:
    """The file that poses this problem, with a line for each layer."""
    network, x, t, alpha, *_ = problem
    layers = ",\n".join(f"    {json.dumps(layer._asdict())}" for layer in network.layers)
    rest = [network.hidden, network.output, network.loss, x, t, alpha]
    values = [f"[\n{layers}\n  ]", *map(json.dumps, rest)]
    return "{\n" + ",\n".join(f'  "{key}": {value}' for key, value in zip(KEYS, values)) + "\n}"


def _name(typed: Any) -> Any:
    """A worksheet says "ReLU" and "squared error", so those spellings are right too."""
    if isinstance(typed, list):
        return [_name(str(each)) for each in typed]
    return "_".join(str(typed).lower().replace("-", " ").split())


def _layer(given: Any, k: int) -> Layer:
    if not isinstance(given, dict) or given.keys() not in ({"W", "b"}, {"w", "b"}):
        raise PuremlpError(
            f'Layer {k} needs two keys: "b" for its biases, and either "W", with a row for each '
            'unit, or "w", with a row for each input.'
        )
    key = "W" if "W" in given else "w"
    rows, b = given[key], _numbers(given["b"], f'Layer {k}\'s "b"')
    rows = rows if isinstance(rows, list) else [rows]
    matrix: Matrix = [_numbers(row, f'Each row of layer {k}\'s "{key}"') for row in rows]
    try:
        shape(matrix)
    except PuremlpError as error:
        raise PuremlpError(f'Layer {k}\'s "{key}" is not a matrix. {error}') from None
    if key == "w" and len(matrix[0]) != len(b):
        raise PuremlpError(
            f'Layer {k} has {len(matrix[0])} columns in "w", one for each unit, '
            f"but {len(b)} biases."
        )
    return Layer(matrix if key == "W" else scalar.swap_layout(matrix), b)


def _numbers(given: Any, what: str) -> Vector:
    if not isinstance(given, list):
        raise PuremlpError(f"{what} must be a list of numbers, not {json.dumps(given):.60}.")
    return [finite_number(value, f"{what}: each entry") for value in given]


def _without_repeats(items: list[tuple[str, Any]]) -> dict[str, Any]:
    document: dict[str, Any] = {}
    for key, value in items:
        if key in document:
            raise PuremlpError(f"the key {key!r:.40} appears twice in one object.")
        document[key] = value
    return document
