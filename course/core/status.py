"""Why a run ended."""

from collections.abc import Generator
from enum import StrEnum
from typing import TypeAlias, TypeVar

T = TypeVar("T")


class Status(StrEnum):
    CONVERGED = "converged"  # the stopping test held, or the method proved that it had finished
    BUDGET = "budget"  # every step allowed was taken
    DIVERGED = "diverged"  # an iterate overflowed or became NaN
    STALLED = "stalled"  # the method found no further step, as a line search does at rounding level
    INFEASIBLE = "infeasible"
    UNBOUNDED = "unbounded"

    def __repr__(self) -> str:
        return repr(self.value)


Ending: TypeAlias = Generator[T, None, Status]
"""The iterates of a method that may stop by itself, and then returns the reason."""
