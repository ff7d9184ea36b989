"""Why a run ended."""

from collections.abc import Generator
from enum import StrEnum
from typing import TypeAlias, TypeVar

T = TypeVar("T")


class Status(StrEnum):
    """Why a run ended. Each status equals its name in lower case, as in `result.status == "converged"`.

    converged: the run's `until` test held, or the method checked that it had reached a solution.
    budget: every step that was allowed was taken.
    diverged: an iterate, or the function's value or gradient, overflowed or became NaN.
    stalled: the method found no further step, at a point that it could not show to be a solution. For a smooth
        function, the usual cause is a wrong gradient.
    infeasible: the method proved that no point meets the constraints.
    unbounded: the method proved that the objective has no least value.

    Example:
        >>> result = course.run(course.gradient_descent(course.Ridge(), [1.0], step=3), 5000)
        >>> result.status, result.status == "diverged", result.status is course.Status.DIVERGED
        ('diverged', True, True)
    """

    CONVERGED = "converged"
    BUDGET = "budget"
    DIVERGED = "diverged"
    STALLED = "stalled"
    INFEASIBLE = "infeasible"
    UNBOUNDED = "unbounded"

    def __repr__(self) -> str:
        return repr(self.value)


Ending: TypeAlias = Generator[T, None, Status]
"""The iterates of a method that may stop by itself, and then returns the reason."""
