"""Checks that a point proves a quadratic program solved, infeasible or unbounded.

Each equation is compared with the sizes of its own terms. So a proof does not depend on the units of any row or
variable, and a huge number in one part of a program cannot hide an error in another part.
"""

import numpy as np

from course.functions.programs import KKTPoint, QuadraticProgram
from course.methods.scaling import SPREAD, Sizes

CANCELLED = 1e-12  # a sum counts as zero if it is this small beside its terms
MARGIN = 1e4  # a proof's strict inequality must hold by this many times what its errors could account for
ROUNDING = 1e-4  # the share of a sum's terms that counts in its size: ten digits of that are 14 of the terms
EPS = float(np.finfo(float).eps)
CUTS = 10.0 ** -np.arange(2, 31, 2)


def sparsified(v: np.ndarray, scaled: np.ndarray) -> np.ndarray:
    """Copies of v, one a row, with ever fewer of its entries set to zero: those that are smallest in `scaled`.

    The entries that a proof does not need tend to zero, but an interior point never makes them exactly zero.
    """
    return v * (abs(scaled) >= CUTS[:, None] * abs(scaled).max(initial=0))


def _floors(equilibrated: np.ndarray, data: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """For each row, the smaller of two sizes for the least of the data: after equilibration, and as it was given."""
    norms = rows.max(axis=1, initial=0)
    usable = (data != 0) & (norms > 0)
    least = min(abs(data[usable]) / norms[usable], default=1.0)
    return np.where(norms > 0, np.minimum(equilibrated, least * norms), equilibrated)


class Certificates:
    """The three checks, for one program on the host. K stacks A on G, `side` stacks b on h, and y stacks ν on λ."""

    def __init__(self, problem: QuadraticProgram, sizes: Sizes) -> None:
        self.c, self.Q, self.equalities, self.sizes = problem.c, problem.Q, len(problem.b), sizes
        self.K, self.side = np.concatenate([problem.A, problem.G]), np.concatenate([problem.b, problem.h])
        self.abs_K, self.abs_Q = abs(self.K), abs(self.Q)
        self.has_no_objective = not (self.c.any() or self.Q.any())
        # Where the right-hand side or the cost is zero, the program's smallest one takes its place.
        self.row_data = abs(self.side) + _floors(sizes.least_length / sizes.rows, self.side, self.abs_K)
        self.column_data = abs(self.c) + _floors(sizes.least_slope / sizes.columns, self.c, self.abs_K.T)
        if not self.side.any():  # then only a huge cost would set the length, so also hold x to a length of 1
            curvatures = self.Q.diagonal()
            self.column_data = np.minimum(
                self.column_data, np.where(curvatures > 0, abs(self.c) + curvatures, np.inf)
            )
        # Multipliers can drift to any size along repeated constraints. Their rounding must not excuse an error.
        # The same goes for x, which drifts away along a ray if the program is infeasible.
        self.most_row_terms = (
            SPREAD * max([*sizes.lengths[-1:], *sizes.reaches[-1:], sizes.least_length]) / sizes.rows
        )
        rows = sizes.rows[: self.equalities]
        A = rows[:, None] * problem.A * sizes.columns
        self.without_drift = rows[:, None] * (A @ np.linalg.pinv(A)) / rows
        length = max(sizes.forced_length, min(sizes.lengths.max(initial=0), 1), sizes.least_length)
        slope = max([*sizes.slopes[-1:], *length * sizes.curvatures[-1:], sizes.least_slope])
        self.most_column_terms, self.most_value_terms = (
            SPREAD * slope / sizes.columns,
            SPREAD * slope * length,
        )

    def kkt_error(self, point: KKTPoint) -> float:
        """The largest relative error in the KKT conditions and the duality gap, given that λ ≥ 0."""
        x, y, p = point.x, np.concatenate([point.nu, point.lam]), self.equalities
        excess, Qx = self.K @ x - self.side, self.Q @ x
        slope = abs(Qx + self.c + y @ self.K)
        needed = np.concatenate([self.without_drift @ point.nu, point.lam])
        row_terms, column_terms = self.abs_K @ abs(x), self.abs_Q @ abs(x) + abs(needed) @ self.abs_K
        value_terms = abs(y) @ row_terms + abs(x) @ column_terms
        row_size = self.row_data + ROUNDING * np.minimum(row_terms, self.most_row_terms)
        column_size = self.column_data + ROUNDING * np.minimum(column_terms, self.most_column_terms)
        value_size = abs(self.c) @ abs(x) + abs(x @ Qx) + self.sizes.least_length * self.sizes.least_slope
        value_size += ROUNDING * min(value_terms, self.most_value_terms)

        violation = np.concatenate([abs(excess[:p]), excess[p:]]) / row_size
        gap = (abs(y) @ abs(excess) + abs(x) @ slope) / value_size
        # The gap alone would let a huge cost hide that the variables with small costs are not yet optimal.
        share = np.minimum(point.lam * (self.abs_K[p:] / column_size).max(axis=1), 1)
        complementarity = share * abs(excess[p:]) / row_size[p:]
        return float(np.concatenate([violation, slope / column_size, complementarity, [gap]]).max())

    def farkas_multipliers(self, y: np.ndarray, scaled: np.ndarray) -> np.ndarray | None:
        """Multipliers near y with A'ν + G'λ = 0 and b'ν + h'λ < 0, which prove that no x is feasible."""
        Y = sparsified(y, scaled)
        errors, terms = abs(Y @ self.K), abs(Y) @ self.abs_K
        lengths = ((Y != 0) * self.sizes.forced).max(axis=1, initial=0)
        doubt = (errors + EPS * terms) @ self.sizes.columns * lengths + EPS * abs(Y) @ abs(self.side)
        return _first(Y, (errors <= CANCELLED * terms).all(axis=1) & (Y @ self.side < -MARGIN * doubt))

    def ray(self, x: np.ndarray, scaled: np.ndarray) -> np.ndarray | None:
        """A direction v near x with Av = 0, Gv ≤ 0, Qv = 0 and c'v < 0, along which the objective falls for ever."""
        V, p = sparsified(x, scaled), self.equalities
        moved, terms = V @ self.K.T, abs(V) @ self.abs_K.T
        errors = np.concatenate([abs(moved[:, :p]), np.maximum(moved[:, p:], 0)], axis=1)
        straight = (abs(V @ self.Q) <= CANCELLED * (abs(V) @ self.abs_Q)).all(axis=1)
        slopes = ((V != 0) * abs(self.c) * self.sizes.columns).max(axis=1)
        doubt = (errors + EPS * terms) @ self.sizes.rows * slopes + EPS * abs(V) @ abs(self.c)
        return _first(
            V, (errors <= CANCELLED * terms).all(axis=1) & straight & (V @ self.c < -MARGIN * doubt)
        )


def _first(candidates: np.ndarray, passed: np.ndarray) -> np.ndarray | None:
    """The first candidate that passed, scaled so that its largest entry has size 1."""
    if not passed.any():
        return None
    return candidates[passed.argmax()] / abs(candidates[passed.argmax()]).max()
