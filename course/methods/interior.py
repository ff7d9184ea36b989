"""A primal-dual interior point for linear and convex quadratic programs."""

import numpy as np

from course.core.arguments import checked_by
from course.core.arrays import to_host
from course.core.status import Ending, Status
from course.functions.programs import KKTPoint, QuadraticProgram
from course.methods.embedding import Embedding

__all__ = ["interior_point"]

MOST_STEPS = 200


def follow_path(system: Embedding) -> Ending[KKTPoint]:
    """Mehrotra's predictor and corrector, which drive each product zᵢwᵢ to zero at one pace."""
    (u, w), signed = system.start(), system.signed
    for _ in range(MOST_STEPS):
        yield system.point(u)
        if verdict := system.verdict(u, w):
            return verdict
        residual, products = system.residual(u, w), u[signed] * w
        du, dw = system.newton(u, w, residual, -products)
        centring = (1 - system.longest_step(u, w, du, dw)) ** 3
        target = centring * products.mean() - du[signed] * dw
        du, dw = system.newton(u, w, (1 - centring) * residual, target - products)
        step = 0.99 * system.longest_step(u, w, du, dw)
        if not step > 0:
            break
        u, w = u + step * du, w + step * dw
    return Status.STALLED


def finish(path: Ending[KKTPoint]) -> tuple[list[KKTPoint], Status]:
    """A path's points, and why it ended."""
    points = []
    while True:
        try:
            points.append(next(path))
        except StopIteration as stop:
            return points, stop.value


def follow_near_bounds_first(problem: QuadraticProgram) -> Ending[KKTPoint]:
    """Leave out the distant bounds, which would blur the rest. Only if they turn out to matter, use them all."""
    system = Embedding(problem)
    if system.distant.any():
        c, G, h = problem.c, problem.G, problem.h
        near = np.asarray(np.flatnonzero(~system.distant), like=c)
        relaxed = QuadraticProgram(c, Q=problem.Q, G=G[near], h=h[near], A=problem.A, b=problem.b)
        points, status = finish(follow_path(Embedding(relaxed)))
        obeyed = to_host(G @ points[-1].x <= h)[system.distant].all()
        if status == Status.INFEASIBLE or (status == Status.CONVERGED and obeyed):
            for point in points:
                lam = np.zeros_like(h, dtype=c.dtype)
                lam[near] = point.lam
                yield point._replace(lam=lam)
            return status
    return (yield from follow_path(system))


def check_convex(problem: QuadraticProgram) -> None:
    Q = problem.Q
    curvatures = np.linalg.eigvalsh(Q)
    if curvatures[0] < -100 * len(curvatures) * np.finfo(Q.dtype).eps * curvatures[-1]:
        raise ValueError(f"Q must be positive semidefinite, but it has the eigenvalue {curvatures[0]:.3g}")


@checked_by(check_convex)
def interior_point(problem: QuadraticProgram) -> Ending[KKTPoint]:
    """Solve a linear or quadratic program by Newton steps on its KKT conditions, keeping λ and slacks positive.

    It needs no start, and its iterates are feasible only in the limit. A step solves two dense systems
    with one row for each variable and constraint, which suits up to a few thousand of them.

    Assumes: Q is positive semidefinite; any other Q is refused.
    Guarantee: it ends with a certificate, good to ten digits of the problem's typical numbers, or eight where
        rounding allows no more. "converged": the KKT conditions hold.
        "infeasible": λ and ν are Farkas multipliers. "unbounded": x points along a feasible ray of descent.
    Origin: Karmarkar (1984); Mehrotra (1992); the homogeneous form is Ye, Todd and Mizuno's (1994).
    Lecture: s4.
    """
    status = yield from follow_near_bounds_first(problem)
    if status != Status.UNBOUNDED:
        return status
    # A ray of descent proves nothing unless some point is feasible.
    G, h, A, b = problem.G, problem.h, problem.A, problem.b
    feasibility = QuadraticProgram(0 * problem.c, G=G, h=h, A=A, b=b)
    points, status = finish(follow_near_bounds_first(feasibility))
    if status == Status.CONVERGED:
        return Status.UNBOUNDED
    yield points[-1]
    return status
