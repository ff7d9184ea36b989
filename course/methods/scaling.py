"""The sizes of a quadratic program's numbers, from which the interior point chooses its units.

A program can mix very different sizes: a bound of 1e20 that means "no bound", a cost of 1e8 that means "never",
and 1e-17 where a zero was computed in floating point. No one choice of units suits all such programs, so this
module offers several. A poor choice can waste time, but cannot give a wrong status: see `certificates`.
"""

import numpy as np

from course.core.arrays import to_host
from course.functions.programs import QuadraticProgram

NOISE = 1e-15  # what rounding leaves of a zero, beside numbers near 1
PROHIBITIVE = 1e2  # a cost above this many units of slope gets a unit of its own
SPREAD = 1e6  # numbers that differ by more than this factor are on different scales


def on_host(problem: QuadraticProgram) -> QuadraticProgram:
    """The same program in float64 NumPy arrays."""
    c, Q, G, h, A, b = (to_host(getattr(problem, name)).astype(float) for name in "cQGhAb")
    return QuadraticProgram(c, Q=Q, G=G, h=h, A=A, b=b)


def without_noise(problem: QuadraticProgram) -> QuadraticProgram:
    """The program with zeros in place of entries that are only rounding error, such as 1e-17 beside 1.

    Taken literally, x ≥ 1e-17 and x ≤ 0 would make a program infeasible, and a cost of 1e-17 unbounded.
    A row, column or right-hand side that is tiny throughout is kept, since that may simply be its scale.
    """
    K, side = np.concatenate([problem.A, problem.G]), np.concatenate([problem.b, problem.h])
    rows, columns = abs(K).max(axis=1), abs(K).max(axis=0, initial=0)
    K = np.where(abs(K) <= NOISE * np.minimum(rows[:, None], columns), 0, K)
    side = np.where(_is_noise(side, rows), 0, side)
    c = np.where(_is_noise(problem.c, np.maximum(columns, np.sqrt(abs(problem.Q.diagonal())))), 0, problem.c)
    curved = ~_is_noise(abs(problem.Q).max(axis=1), columns**2)
    p = len(problem.b)
    return QuadraticProgram(
        c, Q=problem.Q * np.outer(curved, curved), G=K[p:], h=side[p:], A=K[:p], b=side[:p]
    )


def _is_noise(entries: np.ndarray, coefficients: np.ndarray) -> np.ndarray:
    """Which entries are negligible, both as they stand and after division by their row's or column's coefficients.

    The comparison is with the largest entry, but never with more than 1, or a bound of 1e20 would erase the rest.
    """
    sizes = np.stack([abs(entries), abs(entries) / np.where(coefficients > 0, coefficients, 1)])
    return (sizes <= NOISE * np.minimum(sizes.max(axis=1, initial=0, keepdims=True), 1)).all(axis=0)


def equilibrate(K: np.ndarray, Q: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Ruiz's scaling: factors for the rows and the columns that bring each one's largest entry near 1."""
    K, Q = abs(K), abs(Q)
    rows, columns = np.ones(len(K)), np.ones(len(Q))
    for _ in range(10):
        in_row = (K * columns).max(axis=1) * rows
        in_column = np.maximum((K.T * rows).max(axis=1, initial=0), (Q * columns).max(axis=1)) * columns
        rows = rows / np.sqrt(np.where(in_row > 0, in_row, 1))
        columns = columns / np.sqrt(np.where(in_column > 0, in_column, 1))
    return rows, columns


def nonzero_sizes(v: np.ndarray) -> np.ndarray:
    """The absolute values of the nonzero entries, rising."""
    return np.sort(abs(v[v != 0]))


def scales_among(sizes: np.ndarray) -> list[float]:
    """The median of each group of rising sizes, where a group spans a factor of SPREAD."""
    scales = []
    while sizes.size:
        group = sizes[sizes <= SPREAD * sizes[0]]
        scales.append(float(group[(len(group) - 1) // 2]))
        sizes = sizes[len(group) :]
    return scales


class Sizes:
    """A host program's right-hand sides (lengths) and costs (slopes), after its matrices are equilibrated."""

    def __init__(self, problem: QuadraticProgram) -> None:
        K = np.concatenate([problem.A, problem.G])
        self.rows, self.columns = equilibrate(K, problem.Q)
        self.matrix, self.costs = abs(K) * self.columns * self.rows[:, None], self.columns * problem.c
        b, self.h = np.split(self.rows * np.concatenate([problem.b, problem.h]), [len(problem.b)])
        self.lengths = nonzero_sizes(np.concatenate([b, self.h]))
        self.slopes = nonzero_sizes(self.costs)
        self.curvatures = nonzero_sizes(self.columns**2 * problem.Q.diagonal())
        # How far from the origin each constraint forces x to be.
        self.forced = np.concatenate([abs(b), np.maximum(-self.h, 0)])
        self.forced_length = self.forced.max(initial=0)
        # How far each cost can pull x against the quadratic term, and how steep that term is at each length.
        self.reaches = self.slopes / self.curvatures[-1] if self.curvatures.size else np.zeros(0)
        self.least_length = min([*self.lengths[:1], *self.reaches[:1]], default=1.0)
        self.least_slope = min([*self.slopes[:1], *self.least_length * self.curvatures[:1]], default=1.0)

    def near_bounds(self) -> list[np.ndarray]:
        """Growing sets of inequalities, as masks. The first leaves out every distant bound, and the last none."""
        masks = [self.h <= SPREAD * (self.forced_length or min(self.least_length, 1))]
        while not masks[-1].all():
            masks.append(self.h <= SPREAD * self.h[~masks[-1]].min())
        return masks

    def factors(self, length: float, slope: float) -> tuple[np.ndarray, np.ndarray]:
        """The unit of each variable and of each multiplier, which is also the size at which it starts."""
        # A variable with a prohibitive cost should end near zero, held there by a multiplier as large as the cost.
        shrink = 1 / np.maximum(abs(self.costs) / (PROHIBITIVE * slope), 1)
        in_row = (self.matrix * shrink).max(axis=1)
        growth = np.divide(self.matrix.max(axis=1), in_row, out=np.ones_like(in_row), where=in_row > 0)
        # A loose bound should end with a slack as large as the bound, and a multiplier near zero.
        loose = slice(len(growth) - len(self.h), None)
        growth[loose] /= np.maximum(growth[loose] * self.h / length, 1)
        return length * self.columns * shrink, slope * self.rows * growth

    def units(self) -> list[tuple[float, float]]:
        """Pairs of a unit of length and a unit of slope, the most promising first."""
        lengths = scales_among(self.lengths)[::-1]
        if lengths:
            lengths[0] = max(lengths[0], self.forced_length)
        return [
            (length, slope)
            for length in [*lengths, *scales_among(self.reaches)] or [1.0]
            for slope in [*scales_among(self.slopes), *length * self.curvatures[-1:]] or [1.0]
        ]
