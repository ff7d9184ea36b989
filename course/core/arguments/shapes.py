"""Checks that several arrays fit together. Each takes them under the names that the user knows."""

from typing import Any


def same_rows(**arrays: Any) -> None:
    """Refuse arrays that should have one row a sample and do not."""
    rows = {name: array.shape[0] for name, array in arrays.items()}
    if len(set(rows.values())) > 1:
        sizes = ", ".join(f"{name} has {n}" for name, n in rows.items())
        raise ValueError(f"{' and '.join(rows)} must have the same number of rows: {sizes}")


def matrix_and_vector(**arrays: Any) -> None:
    """Refuse all but a matrix that has rows, and then a vector with one entry for each."""
    (matrix_name, matrix), (vector_name, vector) = arrays.items()
    if len(matrix.shape) != 2 or matrix.shape[0] == 0:
        raise ValueError(f"{matrix_name} must be a matrix with one or more rows, not of shape {matrix.shape}")
    if len(vector.shape) != 1:
        raise ValueError(f"{vector_name} must be a vector, not of shape {vector.shape}")
    same_rows(**arrays)
