"""A primal-dual interior point for linear and convex quadratic programs."""

from collections.abc import Iterator
from itertools import islice
from math import inf
from typing import NamedTuple

import numpy as np

from course.core.arguments import checked_by
from course.core.arrays import Array, beside, to_host
from course.core.status import Ending, Status
from course.functions.programs import KKTPoint, QuadraticProgram
from course.methods.certificates import Certificates
from course.methods.embedding import Embedding
from course.methods.scaling import SPREAD, Sizes, on_host, without_noise

MOST_STEPS = 100
ACCURACY = 1e-10
LAST_ACCURACY = 1e-8  # accepted once rounding has stopped all progress
PATIENCE = 3  # the number of steps without progress which shows that it has
SETTLED = 1e-6  # a step that moves x by less than this share is the last that matters
LEAST_PRODUCT = 1e-60


class Path(NamedTuple):
    """The points of one attempt, on the host, and what the last of them proves."""

    points: list[KKTPoint]
    status: Status


def predictor_corrector(system: Embedding) -> Iterator[tuple[Array, Array]]:
    """Mehrotra's steps, which drive each product zᵢwᵢ to zero at one pace."""
    (u, w), signed = system.start(), system.signed
    while True:
        yield u, w
        residual, products = system.residual(u, w), u[signed] * w
        du, dw = system.newton(u, w, residual, -products)
        centring = (1 - system.longest_step(u, w, du, dw)) ** 3
        target = centring * products.mean() - du[signed] * dw
        du, dw = system.newton(u, w, (1 - centring) * residual, target - products)
        step = 0.99 * system.longest_step(u, w, du, dw)
        if not (step > 0) & (products.mean() > LEAST_PRODUCT):
            return
        u, w = u + step * du, w + step * dw


def without_prices(point: KKTPoint) -> KKTPoint:
    """With no objective, any feasible x is optimal with multipliers of zero."""
    return KKTPoint(point.x, 0 * point.lam, 0 * point.nu)


def follow_path(system: Embedding, certificates: Certificates) -> Path:
    """Take steps until a point proves something. "Unbounded" here means only that there is a ray of descent."""
    points: list[KKTPoint] = []
    n, least_error, last_move = system.n, inf, inf
    progressed = accepted = 0  # the last step that made progress, and the last point that is as good as any
    for k, (u, w) in enumerate(map(to_host, islice(predictor_corrector(system), MOST_STEPS))):
        point = system.point(u)
        if not np.isfinite(np.concatenate(point)).all():
            break
        if (
            certificates.has_no_objective
            and certificates.kkt_error(bare := without_prices(point)) <= ACCURACY
        ):
            return Path([*points, bare], Status.CONVERGED)
        points.append(point)
        error = certificates.kkt_error(point)
        # Ten digits of a huge objective can leave a small variable far from its answer, so wait until x settles.
        moved = abs(point.x - points[-2].x) if k else np.full(n, inf)
        if error < least_error / 2 or (error <= ACCURACY and moved.max() < 0.9 * last_move):
            progressed = k
        last_move = moved.max()
        if error <= max(least_error, ACCURACY):
            accepted, least_error = k, min(error, least_error)
        sizes = np.maximum(abs(point.x), np.minimum(system.units[:n], 1))
        if error <= ACCURACY and (moved <= SETTLED * sizes).all():
            break
        if least_error <= LAST_ACCURACY and k >= progressed + PATIENCE:
            break
        if w[-1] > u[-1]:  # κ > τ suggests that there is no optimum
            y = np.concatenate([point.nu, point.lam])
            if (proof := certificates.farkas_multipliers(y, u[n:-1])) is not None:
                nu, lam = np.split(proof, [len(point.nu)])
                return Path([*points[:-1], point._replace(lam=lam, nu=nu)], Status.INFEASIBLE)
            if (ray := certificates.ray(point.x, u[:n])) is not None:
                return Path([*points[:-1], point._replace(x=ray)], Status.UNBOUNDED)
    return Path(points[: accepted + 1], Status.CONVERGED if least_error <= LAST_ACCURACY else Status.STALLED)


def try_units(problem: QuadraticProgram, like: Array) -> Path:
    """Follow the path in one choice of units after another, until one of them gives a proof."""
    sizes = Sizes(problem)
    certificates, paths = Certificates(problem, sizes), []
    for length, slope in sizes.units():
        path = follow_path(Embedding(problem, sizes, length, slope, like), certificates)
        # A point that is feasible in large units may hide a contradiction that smaller units would prove.
        doubtful = path.status == Status.CONVERGED and certificates.has_no_objective
        if path.status != Status.STALLED and not doubtful:
            return path
        paths.append(path)
    return min(paths, key=lambda path: certificates.kkt_error(path.points[-1]))


def try_near_bounds_first(problem: QuadraticProgram, like: Array) -> Path:
    """Leave out distant bounds such as x ≤ 1e20, which would blur the rest, unless they turn out to matter."""
    c, Q, G, h, A, b = problem.c, problem.Q, problem.G, problem.h, problem.A, problem.b
    for near in Sizes(problem).near_bounds()[:-1]:
        points, status = try_units(QuadraticProgram(c, Q=Q, G=G[near], h=h[near], A=A, b=b), like)
        obeyed = (G @ points[-1].x <= h)[~near].all()
        if status == Status.INFEASIBLE or (status == Status.CONVERGED and obeyed):
            multipliers = np.zeros((len(points), len(h)))
            multipliers[:, near] = [point.lam for point in points]
            return Path([p._replace(lam=lam) for p, lam in zip(points, multipliers, strict=True)], status)
    return try_units(problem, like)


def solve_program(problem: QuadraticProgram, like: Array) -> Path:
    """Solve a host program. If that leaves a doubt, ask separately whether it is feasible and whether it has a ray."""
    c, Q, G, h, A, b = problem.c, problem.Q, problem.G, problem.h, problem.A, problem.b
    points, status = path = try_near_bounds_first(problem, like)
    sizes = Sizes(problem)
    # At a very distant x, rounding can hide that two constraints contradict each other.
    distant = (
        sizes.forced_length > 0 and abs(points[-1].x / sizes.columns).max() > SPREAD * sizes.least_length
    )
    if status == Status.INFEASIBLE or (status == Status.CONVERGED and not distant):
        return path
    feasibility = try_near_bounds_first(QuadraticProgram(0 * c, G=G, h=h, A=A, b=b), like)
    if feasibility.status == Status.INFEASIBLE:
        return Path([*points, feasibility.points[-1]], Status.INFEASIBLE)
    if status == Status.CONVERGED:
        return path
    if feasibility.status != Status.CONVERGED:  # a ray proves nothing unless some point is feasible
        return Path(points, Status.STALLED)
    if status == Status.STALLED:
        fixed = np.concatenate([A, Q[Q.any(axis=1)]])
        rays = try_units(QuadraticProgram(c, G=G, h=0 * h, A=fixed, b=np.zeros(len(fixed))), like)
        if rays.status == Status.UNBOUNDED:
            return Path([*points, points[-1]._replace(x=rays.points[-1].x)], Status.UNBOUNDED)
    return path


def check_convex(problem: QuadraticProgram) -> None:
    Q = problem.Q
    curvatures = np.linalg.eigvalsh(Q)
    if curvatures[0] < -100 * len(curvatures) * np.finfo(Q.dtype).eps * curvatures[-1]:
        raise ValueError(f"Q must be positive semidefinite, but it has the eigenvalue {curvatures[0]:.3g}")


@checked_by(check_convex)
def interior_point(problem: QuadraticProgram) -> Ending[KKTPoint]:
    """Solve a linear or quadratic program by Newton steps on its KKT conditions, keeping λ and slacks positive.

    It needs no start, and its iterates are feasible only in the limit. A step solves two dense systems
    with one row for each variable and constraint, which suits up to a few thousand of them. A badly scaled
    program may need several attempts in different units. So all the work is done before the first iterate is
    yielded, and the iterates are those of the attempt that succeeded. An entry of the data that is below 1e-15,
    and below 1e-15 times the entries around it, is taken to be a zero with rounding error.

    Args:
        problem: the `QuadraticProgram` to solve. The iterates have the fields x, lam and nu.

    Assumes: Q is positive semidefinite; any other Q is refused.
    Guarantee: the last iterate proves the status, with each equation measured against its own terms.
        "converged": the KKT conditions hold to ten digits, or to eight where rounding allows no more.
        "infeasible": λ and ν are Farkas multipliers. "unbounded": some point is feasible, and x is a direction
        in which the objective falls for ever. Without such a proof the status is "stalled".
    Origin: Karmarkar (1984); Mehrotra (1992); the homogeneous form is Ye, Todd and Mizuno's (1994).
    Lecture: s4.

    Example:
        >>> problem = course.QuadraticProgram([-3, -5], G=[[1, 0], [0, 2], [3, 2]], h=[4, 12, 18])
        >>> result = course.run(course.interior_point(problem), 100)
        >>> result.status, result.last.x.round(6), result.last.lam.round(6)
        ('converged', array([2., 6.]), array([0. , 1.5, 1. ]))
    """
    with np.errstate(all="ignore"):  # an attempt in unsuitable units may overflow
        points, status = solve_program(without_noise(on_host(problem)), like=problem.c)
    for point in points:
        yield KKTPoint(*(beside(part, problem.c) for part in point))
    return status
