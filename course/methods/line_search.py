"""How far to go along a descent direction. Every search gives up after a bounded number of trials."""

from math import sqrt

import numpy as np

from course.core.arrays import Array, Scalar
from course.core.oracles import Function, Smooth

__all__ = ["backtrack", "exact_step", "segment_step"]

MOST_TRIALS = 100


def rounding_error(value: Scalar, x: Array) -> Scalar:
    """A change in f that is too small to trust, when f is near `value` and is computed in x's precision."""
    return 16 * float(np.finfo(x.dtype).eps) * abs(value)


def backtrack(
    f: Function, x: Array, v: Array, value: Scalar, slope: Scalar, *, step: float, shrink: float, c: float
) -> tuple[Array, Scalar] | None:
    """Shrink the step along v until f falls by c times what its slope promises."""
    for _ in range(MOST_TRIALS):
        trial = x + step * v
        new = f(trial)
        if (new <= value + c * step * slope) & (new < value):
            return trial, new
        step *= shrink
    return None


def exact_step(f: Smooth, x: Array, v: Array) -> float:
    """The step that minimizes a convex f along v, by bisection on the slope."""
    low, high = 0.0, 1.0
    for _ in range(MOST_TRIALS):
        if not np.vdot(f.grad(x + high * v), v) < 0:
            break
        low, high = high, 2 * high
    for _ in range(MOST_TRIALS):
        if high - low <= 1e-12 * high:
            break
        middle = (low + high) / 2
        low, high = (middle, high) if np.vdot(f.grad(x + middle * v), v) < 0 else (low, middle)
    return low


def segment_step(f: Smooth, x: Array, v: Array, slope: Scalar) -> float:
    """The t in [0, 1] that minimizes a convex f(x + tv), whose slope at 0 is given.

    It finds the slope's zero by false position in the Illinois form, which on a quadratic takes one step.
    """
    old, old_slope = 0.0, float(slope)
    if not old_slope < 0:
        return 0.0
    new, new_slope = 1.0, float(np.vdot(f.grad(x + v), v))
    if new_slope <= 0:
        return 1.0
    flat = sqrt(np.finfo(x.dtype).eps) * -old_slope
    for _ in range(MOST_TRIALS):
        t = (old * new_slope - new * old_slope) / (new_slope - old_slope)
        if not min(old, new) < t < max(old, new):  # as when f is infinitely steep at the far end
            t = (old + new) / 2
        found = float(np.vdot(f.grad(x + t * v), v))
        if abs(found) <= flat or abs(new - old) <= 1e-12 * t:
            break
        old, old_slope = (new, new_slope) if (found < 0) != (new_slope < 0) else (old, old_slope / 2)
        new, new_slope = t, found
    return t
