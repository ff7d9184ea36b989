"""Steps against a subgradient. These need not lower f, so report an average or the best iterate."""

from collections.abc import Iterator
from itertools import count
from math import sqrt

import numpy as np

from course.core.arguments import Count, Finite, Schedule, checked, checked_by
from course.core.arrays import Array
from course.core.oracles import Nonsmooth, Projectable
from course.core.status import Ending
from course.functions.finite_sums import check_batch
from course.functions.margins import Hinge
from course.methods.verdicts import polyak_status
from course.sets.elementary import Ball

__all__ = ["pegasos", "polyak_subgradient", "projected_subgradient"]


@checked
def projected_subgradient(
    f: Nonsmooth, C: Projectable, x: Array, *, step: Schedule
) -> Iterator[Array]:  # fmt: skip
    """Minimize f over a set by stepping against a subgradient and projecting back.

    The step is a number or a function of k = 0, 1, ... For no constraint, pass `Box()`.

    Assumes: f is convex with subgradients of norm at most G on C, which is closed and
        convex and holds the start.
    Guarantee: `subgradient`, `subgradient_fixed_step`, `subgradient_decaying_step`,
        `subgradient_strongly_convex`.
    Origin: Shor (1962); Polyak (1967). The weights for strong convexity are those of
        Lacoste-Julien, Schmidt and Bach (2012).
    Lecture: 05.
    """
    for k in count():
        yield x
        x = C.project(x - step(k) * f.subgrad(x))


@checked
def polyak_subgradient(
    f: Nonsmooth, C: Projectable, x: Array, *, optimum: Finite
) -> Ending[Array]:  # fmt: skip
    """Minimize f over a set by stepping to where its tangent meets the optimum.

    Assumes: f is convex with subgradients of norm at most G on C, which is closed and
        convex and holds the start; `optimum` is the least value of f on C.
    Guarantee: `polyak_subgradient`. No step moves away from any minimizer.
    Origin: Polyak (1969).
    Lecture: 05.
    """
    while True:
        yield x
        gap, g = f(x) - optimum, f.subgrad(x)
        if (gap <= 0) | (np.vdot(g, g) == 0):
            return polyak_status(C, x, g, gap, optimum)
        x = C.project(x - gap / np.vdot(g, g) * g)


def check_svm(f: Hinge, batch: int) -> None:
    if f.ridge == 0:
        raise ValueError("f needs a positive ridge")
    check_batch(batch, f.n)


@checked_by(check_svm)
def pegasos(
    f: Hinge, x: Array, *, rng: np.random.Generator, batch: Count = 1
) -> Iterator[Array]:  # fmt: skip
    """Train an SVM by projected subgradient steps of size 1/(λt) on random samples.

    It yields once a pass, which is n // batch steps.

    Assumes: the ridge λ is positive; the minimizer then lies within 1/√λ of zero.
    Guarantee: `pegasos`.
    Origin: Shalev-Shwartz, Singer and Srebro (2007).
    Lecture: 05.
    """
    ball, t = Ball(1 / sqrt(f.ridge)), 0
    while True:
        yield x
        for rows in np.asarray(rng.integers(f.n, size=(f.n // batch, batch)), like=x):
            t += 1
            x = ball.project(x - f.batch_subgrad(x, rows) / (f.ridge * t))
