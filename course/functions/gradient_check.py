"""Holds a gradient against finite differences."""

from collections.abc import Callable, Iterator
from math import inf, isfinite, nan
from typing import Any, NamedTuple

import numpy as np

from course.core.arguments import Count, Positive, checked
from course.core.arrays import Array, to_host
from course.core.oracles import Nonsmooth, Smooth

EPSILON = float(np.finfo(float).eps)
STEP_RATIO = 3.7  # not a power of two, whose rounding errors would repeat from one step to the next
MOST_ROWS = 10
SLIGHT = 0.01  # an estimate this near to the gradient's size, or nearer, confirms an entry


class Entry(NamedTuple):
    """One partial derivative: what the gradient says, and what finite differences say."""

    place: tuple[int, ...]
    claimed: float
    estimate: float
    uncertainty: float


class Slopes(NamedTuple):
    """The slopes of f's chords to either side of a point, and how far rounding may have moved them."""

    step: float
    left: float
    right: float
    rounding: float


class GradientCheck:
    """The verdict on a gradient in which nothing was wrong. `entries` holds each comparison."""

    def __init__(self, entries: list[Entry], size: int) -> None:
        self.entries, self._size = entries, size

    def __repr__(self) -> str:
        checked = len(self.entries)
        which = (
            f"all {checked:,}" if checked == self._size else f"a sample of {checked:,} of its {self._size:,}"
        )
        where = f" in {which} entries" if self._size > 1 else ""
        text = f"The gradient agrees with finite differences{where}."
        vague = [e for e in self.entries if e.uncertainty > SLIGHT * abs(e.claimed)]
        if vague:
            text += (
                f" In {len(vague):,} of them, such as {_name(vague[0].place)}, that says little: the slope is near "
                "zero, or f has a kink or an edge there. Check at another point too."
            )
        return text


def _name(place: tuple[int, ...]) -> str:
    return f"x[{', '.join(map(str, place))}]" if place else "x"


def _chords(f: Callable[[float], float], t: float) -> Iterator[Slopes]:
    """The chords of f at t for longer and longer steps, from the first step at which f changes."""
    centre, step = f(t), max(4 * EPSILON * abs(t), 1e-30)
    jumps: list[float] = []
    while step < 1e15 * max(abs(t), 1):
        below, above = f(t - step), f(t + step)
        if not isfinite(below + above):
            return
        # The first changes in f show its grain, which cancellation or float32 makes far coarser than ε·|f|.
        if len(jumps) < 2 and (jump := max(abs(below - centre), abs(above - centre))):
            jumps.append(jump)
        noise = max([*jumps, EPSILON * abs(below), EPSILON * abs(above)])
        if jumps:
            left, right = (centre - below) / (t - (t - step)), (above - centre) / (t + step - t)
            yield Slopes(step, left, right, 2 * noise / step)
        step *= STEP_RATIO
    if not jumps:  # f does not depend on this entry
        yield from [Slopes(step, 0.0, 0.0, EPSILON * abs(centre) / step)] * 3


def _best_estimate(f: Callable[[float], float], t: float) -> tuple[float, float, float]:
    """f′(t), its uncertainty and the step that gave it.

    A short step suffers from rounding, and a long one from curvature. No one step suits every scale, so this takes
    the one at which three neighbouring steps agree best. Where f is convex or concave, f′ lies between the slopes.
    """
    best, recent = (nan, inf, 0.0), []
    for chords in _chords(f, t):
        recent.append(chords)
        if len(recent) >= 3:
            middle = recent[-2]
            estimate = (middle.left + middle.right) / 2
            spread = max(abs(slope - estimate) for each in recent[-3:] for slope in (each.left, each.right))
            if (uncertainty := spread + 2 * middle.rounding) < best[1]:
                best = estimate, uncertainty, middle.step
            elif uncertainty > 10 * best[1]:
                break
    return best


def _compare(
    f: Any,
    gradient: Callable[[Array], Any],
    x: Array,
    place: tuple[int, ...],
    claimed: float,
    tolerance: float,
) -> Entry:
    def moved(t: float) -> Array:
        point = x.copy()
        point[place] = t
        return point

    def value(t: float) -> float:
        try:
            return float(f(moved(t)))
        except (ArithmeticError, ValueError):  # outside f's domain, as for math.log(-1)
            return nan

    t = float(x[place])
    step = 1e-5 * (abs(t) or 1)
    estimate = (value(t + step) - value(t - step)) / (2 * step)
    if abs(estimate - claimed) < tolerance * abs(claimed):  # the usual case, settled by two values
        return Entry(place, claimed, estimate, tolerance * abs(claimed))
    estimate, uncertainty, step = _best_estimate(value, t)
    uncertainty += tolerance * abs(claimed)
    if abs(estimate - claimed) > uncertainty:
        # A chord's slope is the mean of f′ along it, so a right gradient that varies along it explains a difference.
        nearby = [float(to_host(gradient(moved(t + share * step)))[place]) for share in (-1, -0.4, 0.3, 1)]
        uncertainty += 2 * max((abs(slope - claimed) for slope in nearby if isfinite(slope)), default=0)
    return Entry(place, claimed, estimate, uncertainty if isfinite(estimate) else inf)


def _complaint(wrong: list[Entry], checked: int) -> str:
    lines = [
        f"the gradient is wrong in {len(wrong):,} of the {checked:,} entries checked:",
        f"  {'entry':<12}{'gradient':>16}{'finite differences':>22}",
        *(f"  {_name(e.place):<12}{e.claimed:>16.8g}{e.estimate:>22.8g}" for e in wrong[:MOST_ROWS]),
    ]
    if len(wrong) > MOST_ROWS:
        lines.append(f"  and {len(wrong) - MOST_ROWS:,} more")
    ratios = np.array([e.claimed / e.estimate if e.estimate else nan for e in wrong])
    if len(wrong) > 1 and ratios[0] != 0 and np.allclose(ratios, ratios[0], rtol=1e-4, atol=0):
        slip = "a wrong sign" if np.isclose(ratios[0], -1, rtol=1e-4) else "a missing factor"
        if not np.isclose(ratios[0], 1, rtol=1e-3):
            lines.append(f"Each is {ratios[0]:.4g} times what it should be: look for {slip}.")
    return "\n".join(lines)


@checked
def check_gradient(
    f: Smooth | Nonsmooth, x: Array, *, tolerance: Positive = 1e-6, entries: Count = 1000
) -> GradientCheck:
    """Compare `f.grad(x)` with finite differences, entry by entry, and raise an AssertionError that lists any wrong.

    Each entry gets the step that suits its own scale, and is called wrong only by more than the differences' own
    error. So a right gradient passes however badly f is scaled. If f has no `grad`, its `subgrad` is checked.

    Args:
        f: an oracle with a value and a gradient, such as `Formula(value, grad=...)`. Neither may be random.
        x: the point at which to check. Prefer a random one: at zero, many wrong terms vanish.
        tolerance: the relative error that is accepted in an entry. For a gradient in float32 it is at least 1e-4.
        entries: the most entries to check, since each costs two or more values of f. Of a larger x it checks a
            fixed random sample, with the first and the last.

    Example:
        >>> course.check_gradient(course.Rosenbrock(), [0.3, -0.7])
        The gradient agrees with finite differences in all 2 entries.
        >>> course.check_gradient(course.Formula(lambda x: x @ x, grad=lambda x: x), [1, 2])
        Traceback (most recent call last):
        AssertionError: the gradient is wrong in 2 of the 2 entries checked:
          entry               gradient    finite differences
          x[0]                       1                     2
          x[1]                       2                     4
        Each is 0.5 times what it should be: look for a missing factor.
    """
    gradient = getattr(f, "grad", None) or f.subgrad  # type: ignore[union-attr]
    x = x.astype(float)  # float32 could not hold the short steps
    with np.errstate(all="ignore"):
        value, claimed = f(x.copy()), np.array(to_host(gradient(x.copy())))
        if np.ndim(value) != 0 or not isfinite(value):
            raise ValueError(f"f(x) must be one finite number, not {value}")
        if claimed.shape != x.shape:
            raise AssertionError(f"the gradient has shape {claimed.shape}, but x has shape {x.shape}")
        again = np.array(to_host(gradient(x.copy())))
        if (
            abs(f(x.copy()) - value) > 1e-5 * abs(value)
            or abs(again - claimed).max() > 1e-5 * abs(claimed).max()
        ):
            raise ValueError("f gives different answers at the same x: check it without its random draws")
        tolerance = max(tolerance, 1e-4) if claimed.dtype == np.float32 else tolerance
        shuffled = dict.fromkeys([0, x.size - 1, *np.random.default_rng(0).permutation(x.size)[:entries]])
        places = sorted(tuple(map(int, np.unravel_index(i, x.shape))) for i in list(shuffled)[:entries])
        compared = [_compare(f, gradient, x, place, float(claimed[place]), tolerance) for place in places]
    if wrong := [
        e for e in compared if not isfinite(e.claimed) or abs(e.claimed - e.estimate) > e.uncertainty
    ]:
        raise AssertionError(_complaint(wrong, len(compared)))
    return GradientCheck(compared, x.size)
