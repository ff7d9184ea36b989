"""Gradient descent, with three ways to choose the step."""

from collections.abc import Iterator

import numpy as np

from course.core.arguments import Fraction, Positive, checked
from course.core.arrays import Array
from course.core.oracles import Smooth
from course.core.status import Ending
from course.methods.line_search import backtrack, exact_step
from course.methods.verdicts import why_stopped


@checked
def gradient_descent(f: Smooth, x: Array, *, step: Positive) -> Iterator[Array]:
    """Minimize f by steps of one size against its gradient.

    Args:
        f: the function to minimize. The method calls its gradient, `f.grad(x)`.
        x: the starting point.
        step: the step size η. The usual choice is 1/L, and it must be below 2/L.

    Assumes: f is L-smooth, and step < 2/L.
    Guarantee: `gradient_descent`, `gradient_descent_sharp`, `gradient_descent_strongly_convex`,
        `gradient_descent_nonconvex`, `gradient_descent_any_step`.
    Origin: Cauchy (1847).
    Lecture: 02.

    Example:
        >>> f = course.Quadratic([[1.0, 0.0], [0.0, 2.0]])
        >>> course.iterates(course.gradient_descent(f, [4.0, 4.0], step=1 / f.L), 2)
        array([[4., 4.],
               [2., 0.],
               [1., 0.]])
    """
    while True:
        yield x
        x = x - step * f.grad(x)


@checked
def armijo_descent(
    f: Smooth, x: Array, *, step: Positive = 1.0, shrink: Fraction = 0.5, c: Fraction = 0.5
) -> Ending[Array]:
    """Minimize f by gradient steps, each backtracking from `step`.

    Args:
        f: the function to minimize. The method calls `f(x)` and `f.grad(x)`.
        x: the starting point.
        step: the step size that each search tries first.
        shrink: the factor, between 0 and 1, by which a step that fails the test is multiplied.
        c: the share, between 0 and 1, of the fall that the slope promises which a step must achieve.

    Assumes: f is L-smooth; L need not be known.
    Guarantee: `armijo_descent`.
    Origin: Armijo (1966).
    Lecture: 02.
    """
    value = f(x)
    while True:
        yield x
        g = f.grad(x)
        found = backtrack(f, x, -g, value, np.vdot(g, -g), step=step, shrink=shrink, c=c)
        if found is None:
            return why_stopped(f, x)
        x, value = found


@checked
def exact_descent(f: Smooth, x: Array) -> Iterator[Array]:
    """Minimize f by gradient steps that each go to the lowest point on their line.

    Args:
        f: the function to minimize. The method calls its gradient, `f.grad(x)`.
        x: the starting point.

    Assumes: f is convex and smooth, and has a minimizer on each line.
    Guarantee: `exact_descent_quadratic`, `gradient_descent_strongly_convex`.
    Origin: Cauchy (1847); the rate on quadratics is Kantorovich's.
    Lecture: 02.
    """
    while True:
        yield x
        d = -f.grad(x)
        x = x + exact_step(f, x, d) * d
