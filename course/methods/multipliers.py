"""Constrained problems solved as a sequence of unconstrained ones."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np

from course.core.arguments import Positive, checked
from course.core.arrays import Array, Scalar
from course.core.status import Ending, Status
from course.core.stream import Stream
from course.functions.programs import KKTPoint, Program
from course.methods.quasi_newton import lbfgs

MOST_INNER_STEPS = 1000


@dataclass(frozen=True)
class Augmented:
    """The augmented Lagrangian in x: f + ν'h + ρ‖h‖²/2 + (‖(λ + ρg)₊‖² − ‖λ‖²)/(2ρ), with ρ the penalty.

    Args:
        problem: the constrained problem: a `NonlinearProgram` or a `QuadraticProgram`.
        lam: the multipliers λ of the inequalities.
        nu: the multipliers ν of the equalities.
        penalty: the weight ρ of the squared violation of the constraints.
    """

    problem: Program
    lam: Array
    nu: Array
    penalty: float

    def __call__(self, x: Array) -> Scalar:
        g, h = self.problem.constraints(x)
        g = np.maximum(g, -self.lam / self.penalty)  # the same value, with no large squares to cancel
        return self.problem(x) + self.lam @ g + self.nu @ h + self.penalty / 2 * (g @ g + h @ h)

    def grad(self, x: Array) -> Array:
        g, h = self.problem.constraints(x)
        lam, nu = np.maximum(self.lam + self.penalty * g, 0), self.nu + self.penalty * h
        return self.problem.lagrangian_grad(x, lam, nu)


def minimize(f: Augmented, x: Array) -> Array:
    """Where L-BFGS stops, or is after a bounded number of steps. A NaN that it meets is passed on to `run`."""
    stream = Stream(lbfgs(f, x, memory=20))
    x = deque(islice(stream, MOST_INNER_STEPS), maxlen=1)[0]
    return x * np.nan if stream.status == Status.DIVERGED else x


@checked
def augmented_lagrangian(
    problem: Program, x: Array, *, penalty: Positive
) -> Iterator[KKTPoint]:  # fmt: skip
    """Minimize f subject to g ≤ 0 and h = 0: minimize the augmented Lagrangian, then move the multipliers.

    Stop it by `kkt_residuals`. If the problem is infeasible, the multipliers grow without end.

    Args:
        problem: the constrained problem: a `NonlinearProgram` or a `QuadraticProgram`.
        x: the starting point, which need not be feasible. The iterates have the fields x, lam and nu.
        penalty: the weight ρ of the squared violation of the constraints.

    Assumes: the problem is smooth and convex, with a KKT point. Without convexity: the start is near a
        regular minimizer that meets the second-order conditions, and the penalty is large enough.
    Guarantee: `augmented_lagrangian`. The penalty need not grow.
    Origin: Hestenes (1969); Powell (1969); Rockafellar (1973) for inequalities.
    Lecture: s4.

    Example:
        >>> problem = course.QuadraticProgram([0, 0], Q=np.eye(2), A=[[1, 1]], b=[2])
        >>> point = course.run(course.augmented_lagrangian(problem, np.zeros(2), penalty=10.0), 10).last
        >>> point.x.round(6), point.nu.round(6)
        (array([1., 1.]), array([-1.]))
    """
    lam, nu = map(np.zeros_like, problem.constraints(x))
    while True:
        yield KKTPoint(x, lam, nu)
        x = minimize(Augmented(problem, lam, nu, penalty), x)
        g, h = problem.constraints(x)
        lam, nu = np.maximum(lam + penalty * g, 0), nu + penalty * h


@checked
def quadratic_penalty(
    problem: Program, x: Array, *, penalty: Positive
) -> Ending[KKTPoint]:  # fmt: skip
    """Minimize f subject to g ≤ 0 and h = 0 by charging ρ/2 times the squared violation, with ρ growing tenfold.

    It ends as "stalled" once ρ is so large that rounding spoils the multipliers ρg₊ and ρh.

    Args:
        problem: the constrained problem: a `NonlinearProgram` or a `QuadraticProgram`.
        x: the starting point, which need not be feasible. The iterates have the fields x, lam and nu.
        penalty: the first weight ρ of the squared violation of the constraints.

    Assumes: the problem is smooth and convex, with a KKT point.
    Guarantee: the violation is at most 2‖(λ*, ν*)‖/ρ, while the subproblem's condition number grows like ρ.
    Origin: Courant (1943).
    Lecture: s4.
    """
    zero_lam, zero_nu = map(np.zeros_like, problem.constraints(x))
    yield KKTPoint(x, zero_lam, zero_nu)
    while True:
        x = minimize(Augmented(problem, zero_lam, zero_nu, penalty), x)
        g, h = problem.constraints(x)
        yield KKTPoint(x, penalty * np.maximum(g, 0), penalty * h)
        if penalty**2 * np.finfo(x.dtype).eps > 1:
            return Status.STALLED
        penalty *= 10
