"""A theorem as a value, shared by the plot that draws it, the notebook that asserts it and the tests."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from course.core.arguments import number
from course.core.arrays import to_host

_constant = number("one number", lambda t: not np.isnan(t))


@dataclass(frozen=True)
class Theorem:
    """`quantity ≤ formula` (both in TeX) for every k from `first` on, or ≥ if `lower`.

    Call it with its constants.
    """

    quantity: str
    formula: str
    assumptions: str
    function: Callable[..., Any]
    first: int = 0
    lower: bool = False

    def __call__(self, *unnamed: Any, **constants: Any) -> "Bound":
        signature = inspect.signature(self.function)
        try:
            signature.bind(0, *unnamed, **constants)
        except TypeError as error:
            usage = ", ".join(f"{name}=..." for name in list(signature.parameters)[1:])
            raise TypeError(f"{error}; the call is bounds.{self.function.__name__}({usage})") from None
        return Bound(self, {name: _constant(name, value) for name, value in constants.items()})

    @property
    def inequality(self) -> str:
        """The conclusion, in TeX."""
        relation = r"\ge" if self.lower else r"\le"
        return f"{self.quantity} {relation} {self.formula}"

    def _repr_markdown_(self) -> str:
        return f"{self.assumptions} Then ${self.inequality}$."


@dataclass(frozen=True)
class Bound:
    """A theorem with its constants filled in: a function of k."""

    theorem: Theorem
    constants: dict[str, float]

    @property
    def label(self) -> str:
        return f"${self.theorem.formula}$"

    def __call__(self, k: Any) -> Any:
        """The bound at k; infinite where the theorem says nothing."""
        k = np.asarray(k, dtype=float)
        values = self.theorem.function(np.maximum(k, self.theorem.first), **self.constants)
        return np.where(k < self.theorem.first, -np.inf if self.theorem.lower else np.inf, values)[()]

    def check(self, values: Any, *, k: Any = None, rounding: float = 1e-12) -> float:
        """Assert that entry k of `values` obeys the bound, and return how near it comes: 1 is tight.

        `k` gives the step of each entry where that is not its position. Differences below `rounding` are
        put down to floating point, and entries that small are left out of the ratio.
        """
        values = np.asarray(to_host(values), dtype=float)
        k = np.arange(len(values)) if k is None else np.asarray(k)
        limit = self(k)
        if not np.isfinite(limit).any():
            raise ValueError(
                f"values has no entry with a finite bound; the theorem starts at k = {self.theorem.first}"
            )
        small, large, verb = (limit, values, "is below") if self.theorem.lower else (values, limit, "exceeds")
        broken = np.flatnonzero(~(small <= large * (1 + 1e-9) + rounding))
        if broken.size:
            i = broken[0]
            raise AssertionError(f"at k = {k[i]} the value {values[i]:.6g} {verb} the bound {limit[i]:.6g}")
        seen = small > rounding
        return float(np.max(small[seen] / large[seen], initial=0.0))


def theorem(
    quantity: str, formula: str, *, first: int = 0, lower: bool = False
) -> Callable[[Callable[..., Any]], Theorem]:
    """Make a theorem from a function of k and constants, whose docstring states the assumptions."""
    return lambda function: Theorem(
        quantity, formula, " ".join((function.__doc__ or "").split()), function, first, lower
    )
