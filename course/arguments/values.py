"""What one argument may be. Each check takes its name and value, and returns the value to use."""

from collections.abc import Callable
from math import inf, isfinite
from typing import Annotated, Any, TypeAlias

import numpy as np

__all__ = [
    "Count",
    "Decay",
    "Finite",
    "Fraction",
    "NonNegative",
    "Positive",
    "Schedule",
    "count",
    "number",
    "real",
]

Check: TypeAlias = Callable[[str, Any], Any]


def real(name: str, value: Any) -> Any:
    """The value as a finite floating-point array. Operators and symbolic points pass through."""
    if value is None or isinstance(value, str):
        raise ValueError(f"{name} must hold real numbers, not {value!r}")
    if isinstance(value, list | range | int | float) or type(value) is tuple or hasattr(value, "to_numpy"):
        try:
            value = np.asarray(value)
        except ValueError as error:
            raise ValueError(f"{name} must be an array, but its rows differ in length") from error
    if not hasattr(value, "dtype") or not hasattr(value, "astype"):
        return value
    if value.dtype.kind in "biu":
        return value.astype(float)
    if value.dtype.kind != "f":
        raise ValueError(f"{name} must hold real numbers, not {value.dtype}")
    if not np.isfinite(value.tocsr().data if hasattr(value, "tocsr") else value).all():
        raise ValueError(f"{name} holds NaN or infinity")
    return value


def number(wanted: str, accepts: Callable[[float], bool]) -> Check:
    """A check that gives a Python float, which unlike a NumPy scalar leaves float32 arrays in float32."""

    def check(name: str, value: Any) -> float:
        if np.ndim(value) != 0 or not hasattr(value, "__float__") or not accepts(float(value)):
            raise ValueError(f"{name} must be {wanted}, not {value}")
        return float(value)

    return check


def count(name: str, value: Any) -> int:
    if not isinstance(value, int | np.integer) or value < 1:
        raise ValueError(f"{name} must be a whole number, 1 or more, not {value}")
    return int(value)


_nonnegative = number("zero or a positive number", lambda t: 0 <= t < inf)


def _schedule(name: str, step: Any) -> Callable[[int], float]:
    if callable(step):
        return lambda k: _nonnegative(f"{name}({k})", step(k))
    constant = number("a positive number or a function of k", lambda t: 0 < t < inf)(name, step)
    return lambda k: constant


Finite: TypeAlias = Annotated[float, number("a finite number", isfinite)]
Positive: TypeAlias = Annotated[float, number("a positive number", lambda t: 0 < t < inf)]
NonNegative: TypeAlias = Annotated[float, _nonnegative]
Fraction: TypeAlias = Annotated[float, number("strictly between 0 and 1", lambda t: 0 < t < 1)]
Decay: TypeAlias = Annotated[float, number("at least 0 and below 1", lambda t: 0 <= t < 1)]
Count: TypeAlias = Annotated[int, count]
Schedule: TypeAlias = Annotated[Any, _schedule]
"""One step size, or a function that gives the step from iterate k = 0, 1, ... The method sees a function."""
