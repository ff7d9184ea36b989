"""Data shared out among clients, and the problem that they would solve if they could pool it."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from course.core.arguments import Count, checked, same_rows
from course.core.arithmetic import Oracle
from course.core.arrays import Array, Matrix, Scalar


@checked
def share_out(X: Matrix, y: Array, clients: Count, *, by: Array) -> list[tuple[Matrix, Array]]:
    """Each client's (X, y): runs of near-equal length from the rows sorted by `by`.

    Sorting by a feature or the label makes the clients unlike; sorting by random numbers makes them alike.

    Args:
        X: a dense or sparse matrix with one row for each sample.
        y: the target of each sample.
        clients: the number of clients.
        by: one number for each sample, by which the rows are sorted before they are divided.
    """
    same_rows(X=X, y=y, by=by)
    if by.ndim != 1 or clients > len(by):
        raise ValueError(f"by must hold one number a row, and each of the {clients} clients needs a row")
    return [(X[rows], y[rows]) for rows in np.array_split(np.argsort(by, kind="stable"), clients)]


class Pooled(Oracle):
    """The sum of the clients' losses.

    Args:
        clients: the loss of each client.

    Example:
        >>> shares = course.share_out([[1], [1], [1], [1]], [9, 1, 7, 3], 2, by=[9, 1, 7, 3])
        >>> [y for _, y in shares]
        [array([1., 3.]), array([7., 9.])]
        >>> course.Pooled([course.LeastSquares(X, y) for X, y in shares]).grad([5])
        array([0.])
    """

    def __init__(self, clients: Sequence[Any]) -> None:
        self.clients = list(clients)

    def __call__(self, x: Array) -> Scalar:
        return sum(f(x) for f in self.clients)

    def grad(self, x: Array) -> Any:
        return sum(f.grad(x) for f in self.clients)

    def hess(self, x: Array) -> Any:
        return sum(f.hess(x) for f in self.clients)
