"""Reference optima, each with its proof, from which a run's gaps are measured."""

from typing import Any, NamedTuple

import numpy as np

from course.core.arguments import checked, same_rows
from course.core.arrays import Array, beside, to_host
from course.core.driver import run
from course.methods.second_order import newton

MOST_NEWTON_STEPS = 50
GRADIENT_NORM = 1e-9


class Optimum(NamedTuple):
    """A minimizer and the least value."""

    x: Array
    value: float


def reference_optimum(f: Any, x: Array) -> Optimum:
    """The minimizer and least value of a smooth convex f, by Newton's method from x, checked by the gradient."""
    result = run(newton(f, x), MOST_NEWTON_STEPS)
    slope = float(np.linalg.norm(f.grad(result.last)))
    if not slope < GRADIENT_NORM:
        raise ValueError(
            f"Newton's method ended at step {result.steps} with a gradient of norm {slope:.2g}, not under "
            f"{GRADIENT_NORM:g}: f must be smooth and convex, with a minimizer, and computed in float64"
        )
    return Optimum(result.last, float(f(result.last)))


@checked
def least_deviations(A: Array, b: Array) -> Optimum:
    """The minimizer of ‖Ax − b‖₁/n by linear programming. Its value is the dual's, so no x does better."""
    from scipy.optimize import linprog

    same_rows(A=A, b=b)
    dual = linprog(-to_host(b), A_eq=to_host(A).T, b_eq=np.zeros(A.shape[1]), bounds=(-1, 1))
    return Optimum(beside(-dual.eqlin.marginals, A), -dual.fun / len(b))
