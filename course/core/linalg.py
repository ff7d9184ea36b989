"""Linear algebra that works alike on dense and sparse matrices, on the host and on a GPU."""

import numpy as np

from course.core.arrays import Array, Matrix, on_gpu


def dense(A: Matrix) -> Array:
    return A.toarray() if hasattr(A, "toarray") else A


def gram_eigenvalues(A: Matrix) -> Array:
    """The eigenvalues, rising, of the smaller of A'A and AA'."""
    return np.linalg.eigvalsh(dense(A.T @ A if A.shape[0] >= A.shape[1] else A @ A.T))


def scale_rows(A: Matrix, weights: Array) -> Matrix:
    """diag(weights) @ A."""
    return A.multiply(weights[:, None]).tocsr() if hasattr(A, "tocsr") else weights[:, None] * A


def identity(x: Array, size: int | None = None) -> Array:
    """The identity matrix with x's device and dtype. By default it has the size that acts on the vector x."""
    return np.diag(np.ones_like(x, shape=len(x) if size is None else size))


def solve(H: Array, g: Array) -> Array:
    """H⁻¹g in g's shape. A singular H gives NaN, as it does on a GPU, so the run ends as diverged."""
    try:
        return np.linalg.solve(H, g.ravel()).reshape(g.shape)
    except np.linalg.LinAlgError:
        return g * np.nan


def squared_column_norms(A: Matrix) -> Array:
    """The diagonal of A'A."""
    if hasattr(A, "tocsr"):
        return A.multiply(A).T @ np.ones_like(A.tocsr().data, shape=A.shape[0])
    # einsum needs no copy of A, but CuPy turns it into one tiny matrix product for each column.
    return (A * A).sum(axis=0) if on_gpu(A) else np.einsum("ij,ij->j", A, A)


def is_symmetric(A: Matrix) -> bool:
    """Whether A is a square matrix that equals its transpose, but for rounding."""
    return A.ndim == 2 and A.shape == A.T.shape and bool(abs(A - A.T).max() <= 1e-6 * abs(A).max())
