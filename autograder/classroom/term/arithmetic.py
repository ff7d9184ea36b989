"""The arithmetic of a final mark, as pure functions: numbers in and numbers out, with no class folder."""

from collections.abc import Iterable
from dataclasses import dataclass


def late_penalty(days_late: int | None, percent_per_day: float) -> float | None:
    """The share of the full points that late work loses, from 0 to 1. Two days at 10% give 0.2.

    `days_late` is None for work that is late by an unknown time. Its penalty is then None too, unless it is
    the same for any number of days.
    """
    rate = percent_per_day / 100
    if days_late is None:
        return rate if rate in (0, 1) else None
    return min(1.0, rate * days_late)


def after_penalty(earned: float, out_of: float, penalty: float) -> float:
    """The mark of late work, which is never negative. 15 out of 20 with a penalty of 0.2 gives 11.

    A full penalty takes any extra credit too.
    """
    return 0.0 if penalty == 1 else max(0.0, earned - penalty * out_of)


def rescaled(mark: float, out_of: float, new_out_of: float) -> float:
    """The same share of another maximum: 15 out of 20 is 75 out of 100."""
    if out_of == new_out_of:
        return mark
    return mark * new_out_of / out_of if out_of else 0.0


@dataclass(frozen=True)
class Part:
    """What one assignment brings to one student's total."""

    mark: float | None  # None while it awaits a person
    out_of: float  # the project's points, if a project has replaced the assignment
    weight: float  # relative to the other parts' weights
    excused: bool = False


def term_total(parts: Iterable[Part]) -> float | None:
    """The weighted mean of the marks, out of 100. An excused part is left out, and so is its weight.

    The total is None while a mark that counts is awaited, and if nothing counts.
    """
    counted = [part for part in parts if part.weight and not part.excused]
    earned = [rescaled(part.mark, part.out_of, part.weight) for part in counted if part.mark is not None]
    if not counted or len(earned) < len(counted):
        return None
    return rescaled(sum(earned), sum(part.weight for part in counted), 100)
