"""What scikit-learn expects of a model. puremlp imports neither it nor NumPy."""

import sys
from typing import Any


def is_array(value: object) -> bool:
    """Whether this is a NumPy array, a data frame or a sparse matrix."""
    return hasattr(value, "__array__") or hasattr(value, "toarray")


def as_array(values: list[Any]) -> Any:
    """The values as an array, made by the NumPy that the caller has already imported."""
    numpy = sys.modules.get("numpy")
    if numpy is None:  # a polars frame can do without it
        return values
    array = numpy.array(values)
    # Beside a word, NumPy would turn a number into a word too.
    return numpy.array(values, dtype=object) if array.dtype.kind == "U" else array


def tags(classifier: bool) -> Any:
    """The kind of estimator. Only scikit-learn asks, so it has been imported."""
    utils = sys.modules["sklearn.utils"]
    return utils.Tags(
        estimator_type="classifier" if classifier else "regressor",
        target_tags=utils.TargetTags(required=True, multi_output=not classifier),
        classifier_tags=utils.ClassifierTags(multi_label=True) if classifier else None,
        regressor_tags=None if classifier else utils.RegressorTags(),
        input_tags=utils.InputTags(allow_nan=True, string=True, categorical=True, sparse=True),
    )
