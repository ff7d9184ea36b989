"""Seeded programs with known answers, and ways to disguise them by bad scaling.

    PYTHONPATH=tests python -m support.scaled_programs 1000

solves that many programs in every disguise, and counts the outcomes. The plain program has small integer entries,
so HiGHS (for the status and for linear programs) and Clarabel (for quadratic ones) can be trusted on it. Each
disguise changes the answer in a known way.
"""

import sys
from collections import Counter
from typing import NamedTuple

import clarabel
import numpy as np
import scipy.sparse
from scipy.optimize import linprog

import course


class Program(NamedTuple):
    """Minimize ‖Bx‖²/2 + c'x subject to Gx ≤ h and Ax = b."""

    c: np.ndarray
    B: np.ndarray
    G: np.ndarray
    h: np.ndarray
    A: np.ndarray
    b: np.ndarray

    def ours(self):
        return course.QuadraticProgram(self.c, Q=self.B.T @ self.B, G=self.G, h=self.h, A=self.A, b=self.b)


def plain_program(rng):
    """Ties, repeated rows, empty rows and free variables are all common."""
    draw = lambda *shape: rng.integers(-2, 3, shape).astype(float)
    n, m, p = rng.integers(1, 8), rng.integers(12), rng.integers(3)
    G, h = draw(m, n), draw(m) + 1
    if rng.random() < 0.5:
        G, h = np.r_[G, -np.eye(n)], np.r_[h, np.zeros(n)]
    copies = rng.integers(1, 3)
    A, b = np.repeat(draw(p, n), copies, axis=0), np.repeat(draw(p), copies)
    return Program(draw(n), draw(rng.choice([0, 0, 1, 3]), n), G, h, A, b)


def answer(program):
    """The status, and the optimal value if there is one."""
    c, B, G, h, A, b = program
    if not linprog(0 * c, G, h, A, b, bounds=(None, None)).success:
        return "infeasible", None
    if linprog(c, G, 0 * h, np.r_[A, B], np.zeros(len(A) + len(B)), bounds=(-1, 1)).fun < -1e-9:
        return "unbounded", None
    if not B.any():
        return "converged", linprog(c, G, h, A, b, bounds=(None, None)).fun
    settings = clarabel.DefaultSettings()
    settings.verbose = False
    P, K = scipy.sparse.csc_matrix(np.triu(B.T @ B)), scipy.sparse.csc_matrix(np.r_[A, G])
    cones = [clarabel.ZeroConeT(len(b)), clarabel.NonnegativeConeT(len(h))]
    return "converged", clarabel.DefaultSolver(P, c, K, np.r_[b, h], cones, settings).solve().obj_val


# Each disguise returns a program, and the map from its x to the plain program's x.


def unchanged(p, rng):
    return p, lambda x: x


def scaled_sides(p, rng):
    size = 10.0 ** rng.choice([-20, -12, -8, 8, 12, 20])
    size = size if p.h.any() or p.b.any() else 1.0  # or nothing in the program would show its scale
    return p._replace(B=p.B / size**0.5, h=size * p.h, b=size * p.b), lambda x: x / size


def scaled_costs(p, rng):
    size = 10.0 ** rng.choice([-20, -12, -8, 8, 12, 20])
    return p._replace(c=size * p.c, B=size**0.5 * p.B), lambda x: x


def scaled_rows_and_columns(p, rng):
    unit, g, a = (10 ** rng.uniform(-6, 6, len(v)) for v in (p.c, p.h, p.b))
    G, A = g[:, None] * p.G * unit, a[:, None] * p.A * unit
    return Program(p.c * unit, p.B * unit, G, g * p.h, A, a * p.b), lambda x: x * unit


def noisy_zeros(p, rng):
    """An array of zeros alone stays exact, as nothing in it would show that 1e-17 is noise and not its scale."""
    noisy = lambda v, where: np.where((v == 0) & where, 1e-17 * rng.choice([-1, 1], v.shape), v)
    K, side = np.r_[p.A, p.G], np.r_[p.b, p.h]
    K, side, k = noisy(K, np.outer(K.any(axis=1), K.any(axis=0))), noisy(side, side.any()), len(p.b)
    return Program(noisy(p.c, p.c.any()), p.B, K[k:], side[k:], K[:k], side[:k]), lambda x: x


def tiny_slack(p, rng):
    """Right-hand sides of zero become 1e-12, which is small, and yet is no rounding error."""
    return p._replace(h=np.where(p.h == 0, 10.0 ** rng.choice([-14, -12, -9]), p.h)), lambda x: x


def loose_bounds(p, rng):
    n, size = len(p.c), 10.0 ** rng.choice([6, 8, 12, 20])
    return p._replace(G=np.r_[p.G, np.eye(n), -np.eye(n)], h=np.r_[p.h, [size] * 2 * n]), lambda x: x


def with_new_variables(p, c, G, h):
    """The program beside another one, in new variables that come last."""
    widen = lambda M: np.c_[M, np.zeros((len(M), len(c)))]
    G = np.r_[widen(p.G), np.c_[np.zeros((len(G), len(p.c))), G]]
    return Program(np.r_[p.c, c], widen(p.B), G, np.r_[p.h, h], widen(p.A), p.b)


def prohibitive_costs(p, rng):
    """New variables z ≥ 0 that cost 1e8 or more, and only use up the inequalities' room."""
    k = rng.integers(1, 10)
    wider = with_new_variables(p, np.full(k, 10.0 ** rng.choice([8, 10, 12])), -np.eye(k), np.zeros(k))
    wider.G[: len(p.h), -k:] = rng.integers(3, size=(len(p.h), k))
    return wider, lambda x: x[:-k]


def huge_neighbour(p, rng):
    """An unrelated variable whose value or cost is huge must not hide errors in the others."""
    cost, least = rng.permutation([1, 10.0 ** rng.choice([8, 12])])
    return with_new_variables(p, [cost], [[-1.0]], [-least]), lambda x: x[:-1]


DISGUISES = [
    *(unchanged, scaled_sides, scaled_costs, scaled_rows_and_columns, noisy_zeros),
    *(tiny_slack, loose_bounds, prohibitive_costs, huge_neighbour),
]


# At x near 1e12, the rounding error in x'Qx exceeds the objective, so no point can be proved optimal.
UNDECIDED = "stalled, as a distant bound binds in a quadratic program"


def outcome(plain, expected, disguise, rng):
    """The word "right", or what went wrong. A certificate is checked here again, from its definition."""
    status, value = expected
    program, restore = disguise(plain, rng)
    result = course.run(course.interior_point(program.ours()), 100)
    x, lam, nu = result.last
    if disguise is loose_bounds and status == "unbounded":  # now the bounds stop the fall
        if result.status == "stalled" and plain.B.any():
            return UNDECIDED
        return "right" if result.status == "converged" and abs(x).max() > 9e5 else f"{result.status} in a box"
    if result.status != status:
        return f"{result.status}, not {status}"
    c, B, G, h, A, b = plain
    x = restore(x)
    if status == "converged":
        tolerance = 1e-6 + 1e-14 * abs(x).max()  # a distant x has its own rounding error
        feasible = np.r_[G @ x - h, abs(A @ x - b)].max(initial=0) < tolerance
        proved = feasible and abs(plain.ours()(x) - value) < tolerance * (1 + abs(value))
    elif status == "unbounded":
        x = x / abs(x).max()
        proved = c @ x < 0 and np.r_[G @ x, abs(A @ x), abs(B @ x)].max(initial=0) < 1e-9
    else:
        K, y = np.r_[program.A, program.G], np.r_[nu, lam]
        cancels = (abs(y @ K) <= 1e-9 * (abs(y) @ abs(K)) + 1e-16 * (disguise is noisy_zeros)).all()
        proved = cancels and (lam >= 0).all() and y @ np.r_[program.b, program.h] < 0
    return "right" if proved else f"{status} at a wrong point"


def outcomes(seeds, disguises=DISGUISES):
    """For each seed and disguise: the seed, the disguise's name, the true status and the outcome."""
    for seed in seeds:
        plain = plain_program(np.random.default_rng(seed))
        expected = answer(plain)
        for disguise in disguises:
            found = outcome(plain, expected, disguise, np.random.default_rng([seed, 1]))
            yield seed, disguise.__name__, expected[0], found


if __name__ == "__main__":
    tally = Counter()
    for seed, name, status, found in outcomes(range(*map(int, sys.argv[1:]))):
        tally[status, found] += 1
        if found not in ("right", UNDECIDED):
            print(f"seed {seed}, {name}: {found}", flush=True)
    print(*(f"{status}: {found}: {times}" for (status, found), times in sorted(tally.items())), sep="\n")
