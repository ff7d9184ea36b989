"""Stochastic gradients with a control variate, whose noise vanishes at the minimizer."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from course.core.arguments import Count, Positive, checked
from course.core.arrays import Array
from course.functions.finite_sums import FiniteSum, LinearSum, draw_batches

__all__ = ["saga", "svrg"]


@checked
def svrg(
    f: FiniteSum, x: Array, *,
    step: Positive, inner: Count, rng: Generator, batch: Count = 1,
) -> Iterator[Array]:  # fmt: skip
    """Minimize a finite sum by stochastic gradients, corrected at a snapshot.

    It yields the snapshots. Each is the mean of the `inner` points at which the epoch before it drew a
    gradient, and an epoch costs n + 2·inner·batch gradients of a term.

    Assumes: each term is convex and L_max-smooth, and f is μ-strongly convex.
    Guarantee: `svrg`.
    Origin: Johnson and Zhang (2013).
    Lecture: 19.
    """
    while True:
        yield x
        snapshot, full, total = x, f.grad(x).copy(), np.zeros_like(x)
        for rows in draw_batches(f.n, x, inner, batch, rng):
            total += x
            g = f.batch_grad(x, rows).copy() - f.batch_grad(snapshot, rows) + full
            x = x - step * g
        x = total / inner


@checked
def saga(
    f: LinearSum, x: Array, *, step: Positive, rng: Generator, batch: Count = 1
) -> Iterator[Array]:  # fmt: skip
    """Minimize a finite sum by stochastic gradients, corrected by a table of old ones.

    A loss's gradient is a slope times its row, so the table holds one number a sample. Filling it costs one
    pass. The method yields once a pass, which is n // batch steps.

    Assumes: f is the loss of a linear model, its terms are convex and L_max-smooth, and it is μ-strongly convex.
    Guarantee: `saga`.
    Origin: Defazio, Bach and Lacoste-Julien (2014).
    Lecture: 19.
    """
    table = f.slopes(f.X @ x, slice(None))
    mean = f.X.T @ table / f.n
    while True:
        yield x
        for rows in draw_batches(f.n, x, f.n // batch, batch, rng):
            X = f.X[rows]
            slopes = f.slopes(X @ x, rows)
            change = X.T @ (slopes - table[rows])
            x = x - step * (change / batch + mean + f.ridge * x)
            mean += change / f.n
            table[rows] = slopes
