"""From what a user has (a list, a DataFrame, a sparse matrix, a JAX array) to the arrays that solvers work on.

Each function takes the argument's name and value. None waits for a GPU, and each returns what it does not
recognize, such as an operator or a symbolic point, as it is.
"""

from typing import Any

import numpy as np


def as_array(name: str, value: Any) -> Any:
    """A NumPy or CuPy array, with the value's own dtype where it has one."""
    if hasattr(value, "toarray"):
        return value.tocsr().toarray()
    typed_by_hand = isinstance(value, list | range | int | float) or type(value) is tuple
    # CuPy's arrays answer NumPy's functions themselves. Those of pandas, JAX and PyTorch must be converted.
    foreign = hasattr(value, "__array__") and not hasattr(value, "__array_function__")
    if not (typed_by_hand or foreign or isinstance(value, np.matrix)):
        return value
    try:
        return np.asarray(value, order="C")
    except ValueError as error:
        raise ValueError(f"{name} must be an array, but its rows differ in length") from error


def as_floats(name: str, value: Any) -> Any:
    """A dense floating-point array. Integers and Booleans become float64, and float32 stays as it is."""
    if type(value) is np.ndarray and value.dtype.kind == "f":
        return value
    if value is None or isinstance(value, str):
        raise ValueError(f"{name} must hold real numbers, not {value!r}")
    return _with_float_entries(name, as_array(name, value), value)


def as_matrix(name: str, value: Any) -> Any:
    """As `as_floats`, but a sparse matrix stays sparse, in a format whose rows and columns can be indexed."""
    if not hasattr(value, "tocsr"):
        return as_floats(name, value)
    matrix = _with_float_entries(name, value, value)  # first, as summing a COO matrix's repeats can overflow
    return matrix if getattr(matrix, "format", None) == "csc" else matrix.tocsr()


def as_integers(name: str, value: Any) -> Any:
    """Labels or positions as int64, if they are whole numbers of any type. The caller refuses the rest."""
    array = as_array(name, value)
    if not isinstance(array, np.ndarray) or array.dtype == np.int64:
        return array
    numbers = as_floats(name, value)
    whole = np.isfinite(numbers).all() and (numbers == np.round(numbers)).all()
    return array.astype(np.int64) if whole else numbers


def _with_float_entries(name: str, array: Any, given: Any) -> Any:
    if not hasattr(array, "dtype") or not hasattr(array, "astype") or array.dtype.kind == "f":
        return array
    if array.dtype.kind in "biu":
        return array.astype(float)
    if array.dtype.kind != "O":
        raise ValueError(f"{name} must hold real numbers, not {array.dtype}")
    try:  # a DataFrame that mixes Boolean and numeric columns, as from get_dummies, arrives as objects
        return array.astype(float)
    except (TypeError, ValueError):
        raise ValueError(
            f"{name} must hold real numbers, but has text, dates or missing values{faulty_columns(given)}. "
            "Turn categories into numbers, as pandas.get_dummies does, and drop or fill what is missing"
        ) from None


def faulty_columns(table: Any) -> str:
    """For a message: where a DataFrame holds something other than finite numbers, as in " in 'age', 'sex'"."""
    if not hasattr(table, "columns") or not hasattr(table, "items"):
        return ""
    return " in " + ", ".join(repr(title) for title, column in table.items() if not _is_finite(column))


def _is_finite(column: Any) -> bool:
    try:
        return bool(np.isfinite(np.asarray(column.astype(object), dtype=float)).all())
    except (TypeError, ValueError):
        return False
