"""Solving x = T(x): plain iteration, and Anderson's acceleration of it."""

from collections import deque
from collections.abc import Callable, Iterator

import numpy as np

from course.core.arguments import Count, checked
from course.core.arrays import Array
from course.core.linalg import identity, solve


@checked
def fixed_point_iteration(T: Callable[[Array], Array], x: Array) -> Iterator[Array]:
    """Solve x = T(x) by applying T again and again. On a `PageRank` this is power iteration.

    Args:
        T: the map whose fixed point is wanted, a function from an array to an array of the same shape.
        x: the starting point.

    Assumes: T is a contraction in some norm.
    Guarantee: the error shrinks by T's factor at every step; for PageRank, `power_iteration`.
    Origin: Banach (1922); power iteration is von Mises and Pollaczek-Geiringer's (1929).
    Lecture: 23.
    """
    while True:
        yield x
        x = T(x)


def best_mix(rows: Array, target: Array) -> Array:
    """The γ that minimizes ‖target − γ'rows‖, with a ridge at rounding level for rows that are dependent."""
    lengths = np.linalg.norm(rows, axis=1)
    lengths = np.where(lengths > 0, lengths, 1)
    rows = rows / lengths[:, None]
    ridge = 100 * float(np.finfo(rows.dtype).eps) * identity(lengths)
    return solve(rows @ rows.T + ridge, rows @ target) / lengths


@checked
def anderson(
    T: Callable[[Array], Array], x: Array, *, memory: Count = 5
) -> Iterator[Array]:  # fmt: skip
    """Solve x = T(x) by mixing the last few values of T, with the weights that best cancel their residuals.

    Args:
        T: the map whose fixed point is wanted, a function from an array to an array of the same shape.
        x: the starting point.
        memory: the number of earlier values of T to mix with the newest one.

    Assumes: T is a smooth contraction, and x is near its fixed point. From afar it can cycle or diverge.
    Guarantee: for an affine T and full memory, iterate k + 1 is T of GMRES's iterate k, until GMRES stagnates.
    Origin: Anderson (1965); the link with GMRES is Walker and Ni's (2011).
    Lecture: 23.

    Example:
        >>> course.run(course.anderson(np.cos, [1.0], memory=1), 8).last.round(6)
        array([0.739085])
    """
    values: deque[Array] = deque(maxlen=memory + 1)
    residuals: deque[Array] = deque(maxlen=memory + 1)
    while True:
        yield x
        x_old, x = x, T(x).copy()  # T may reuse its array
        values.append(x.ravel())
        residuals.append((x - x_old).ravel())
        if len(values) > 1:
            dT, dR = (np.diff(np.stack(list(v)), axis=0) for v in (values, residuals))
            x = x - (best_mix(dR, residuals[-1]) @ dT).reshape(x.shape)
