"""Reference optima, each with its proof, from which a run's gaps are measured."""

from typing import Any, NamedTuple

import numpy as np

from course.core.arguments import checked, same_rows
from course.core.arrays import Array, beside, to_host
from course.core.driver import run
from course.core.status import Status
from course.methods.second_order import newton
from course.methods.verdicts import why_stopped

MOST_NEWTON_STEPS = 200


class Optimum(NamedTuple):
    """A minimizer and the least value.

    Args:
        x: a point at which the function is least.
        value: the function's value there.
    """

    x: Array
    value: float


def reference_optimum(f: Any, x: Array) -> Optimum:
    """The minimizer and least value of a smooth convex f, by Newton's method from x, checked by `why_stopped`.

    Args:
        f: the function, with `f(x)`, `f.grad(x)` and `f.hess(x)`.
        x: the point from which Newton's method starts. Zero usually does.

    Example:
        >>> x, value = course.reference_optimum(course.Quadratic([[2, 0], [0, 4]], [2, -8]), np.zeros(2))
        >>> x.round(6), round(value, 6)
        (array([ 1., -2.]), -9.0)
    """
    result = run(newton(f, x), MOST_NEWTON_STEPS)
    status = why_stopped(f, result.last) if result.status == Status.BUDGET else result.status
    if status != Status.CONVERGED:
        slope = float(np.linalg.norm(f.grad(result.last)))
        raise ValueError(
            f"Newton's method ended as {status!r} at step {result.steps}, with a gradient of norm {slope:.2g}: "
            "f must be smooth and convex, with a minimizer, and f.grad and f.hess must be its derivatives"
        )
    return Optimum(result.last, float(f(result.last)))


@checked
def least_deviations(A: Array, b: Array) -> Optimum:
    """The minimizer of ‖Ax − b‖₁/n by linear programming. Its value is the dual's, so no x does better.

    Args:
        A: the data, with one sample in each of its n rows.
        b: the targets, one for each row.
    """
    from scipy.optimize import linprog

    same_rows(A=A, b=b)
    # HiGHS has absolute tolerances, so give it numbers near 1.
    unit, columns = float(abs(b).max()) or 1.0, abs(to_host(A)).max(axis=0)
    columns = np.where(columns > 0, columns, 1)
    dual = linprog(-to_host(b) / unit, A_eq=(to_host(A) / columns).T, b_eq=0 * columns, bounds=(-1, 1))
    if not dual.success:
        raise ArithmeticError(f"the linear program for A and b was not solved: {dual.message}")
    return Optimum(beside(-unit * dual.eqlin.marginals / columns, A), -unit * dual.fun / len(b))
