"""A theorem as a value, shared by the plot that draws it, the notebook that asserts it and the tests."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from course.bounds.plain_text import plain_text
from course.core.arguments import number
from course.core.arrays import to_host

_constant = number("one number", lambda t: not np.isnan(t))


@dataclass(frozen=True, repr=False)
class Theorem:
    """A theorem that bounds a quantity at each step k. Call it with its constants to get a `Bound`.

    `help` on a theorem gives its statement and explains its constants. In a notebook it displays as mathematics.

    Args:
        quantity: what is bounded, in TeX.
        formula: the bound, in TeX.
        assumptions: the conditions under which the bound holds, in words.
        function: the bound as a function of k and the constants, whose docstring explains each constant.
        first: the first k at which the bound holds.
        lower: whether the quantity is at least the formula, rather than at most.

    Example:
        >>> bound = course.bounds.gradient_descent(L=2, R=1)
        >>> bound([1, 2, 4])
        array([1.  , 0.5 , 0.25])
        >>> bound.check([3.0, 0.8, 0.2])  # these gaps obey it, and reach 80% of it
        0.8
    """

    quantity: str
    formula: str
    assumptions: str
    function: Callable[..., Any]
    first: int = 0
    lower: bool = False

    def __post_init__(self) -> None:
        """Give `help` and Jupyter's Shift-Tab this theorem's own text and constants, and not the class's."""
        _, *constants = inspect.signature(self.function).parameters.values()
        vars(self)["__signature__"] = inspect.Signature([p.replace(annotation=p.empty) for p in constants])
        assumptions, _, sections = (inspect.getdoc(self.function) or "").partition("\n\n")
        when = f", for every k ≥ {self.first}" if self.first else ""
        paragraphs = [
            f"{assumptions}\nThen{when}:",
            f"    {plain_text(self.inequality)}",
            (self.function.__globals__["__doc__"] or "").strip(),  # it defines the notation of its theorems
            f"`bounds.{self._usage}` is the bound.\nCall it at any k, or call its `check(values)` to test a run.",
            sections,
        ]
        vars(self).update(
            __doc__="\n\n".join(paragraphs),
            __name__=self.function.__name__,
            __module__=self.function.__module__,
        )

    def __repr__(self) -> str:
        return f"<theorem {self._usage}>"

    @property
    def _usage(self) -> str:
        constants = inspect.signature(self).parameters
        return f"{self.function.__name__}({', '.join(f'{name}=...' for name in constants)})"

    def __call__(self, *unnamed: Any, **constants: Any) -> "Bound":
        try:
            inspect.signature(self).bind(*unnamed, **constants)
        except TypeError as error:
            raise TypeError(f"{error}; the call is bounds.{self._usage}") from None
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
    """A theorem with its constants filled in: a function of k.

    Args:
        theorem: the `Theorem`.
        constants: the value of each of its constants, by name.
    """

    theorem: Theorem
    constants: dict[str, float]

    @property
    def label(self) -> str:
        """The formula, as TeX for a legend."""
        return f"${self.theorem.formula}$"

    def __call__(self, k: Any) -> Any:
        """The bound at k; infinite where the theorem says nothing."""
        k = np.asarray(k, dtype=float)
        values = self.theorem.function(np.maximum(k, self.theorem.first), **self.constants)
        return np.where(k < self.theorem.first, -np.inf if self.theorem.lower else np.inf, values)[()]

    def check(self, values: Any, *, k: Any = None, rounding: float = 1e-12) -> float:
        """Assert that entry k of `values` obeys the bound, and return how near it comes: 1 is tight.

        Args:
            values: the bounded quantity at each step, such as a run's trace of gaps.
            k: the step of each entry, where that is not its position.
            rounding: differences below this are put down to floating point, and entries that small are left
                out of the ratio.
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
    """Make a theorem from a function of k and constants. Its docstring's first paragraph is the assumptions."""

    def make(function: Callable[..., Any]) -> Theorem:
        assumptions, _, _ = (inspect.getdoc(function) or "").partition("\n\n")
        return Theorem(quantity, formula, " ".join(assumptions.split()), function, first, lower)

    return make
