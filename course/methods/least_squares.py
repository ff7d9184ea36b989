"""Direct solvers for least squares: the yardstick for iterative methods, and the shortcut to avoid."""

import numpy as np

from course.core.arguments import checked_by, matrix_and_vector
from course.core.arrays import Array, Matrix
from course.core.linalg import dense


def check_tall(A: Matrix, b: Array) -> None:
    if len(A.shape) != 2 or A.shape[0] < A.shape[1]:
        raise ValueError(f"A must be a matrix with no more columns than rows, not of shape {A.shape}")
    matrix_and_vector(A=A, b=b)


@checked_by(check_tall)
def least_squares_qr(A: Matrix, b: Array) -> Array:
    """The minimizer of ‖Ax − b‖ from A = QR, which never squares A's condition number.

    Args:
        A: the matrix, with independent columns, and so with at least as many rows as columns.
        b: the targets, one for each row of A.

    Example:
        >>> course.least_squares_qr([[1, 0], [1, 1], [1, 2]], [1, 3, 5]).round(6)
        array([1., 2.])
    """
    Q, R = np.linalg.qr(dense(A))
    noise = 4 * len(R) * float(np.finfo(R.dtype).eps) * np.linalg.norm(R, axis=0)
    if (abs(R.diagonal()) <= noise).any():
        raise ValueError("A has a column that depends on the others: drop it, or add a ridge")
    return np.linalg.solve(R, Q.T @ b)


@checked_by(check_tall)
def least_squares_normal(A: Matrix, b: Array) -> Array:
    """The minimizer of ‖Ax − b‖ from A'Ax = A'b, which can lose twice as many digits as QR.

    Args:
        A: the matrix, with independent columns, and so with at least as many rows as columns.
        b: the targets, one for each row of A.
    """
    return np.linalg.solve(dense(A.T @ A), A.T @ b)
