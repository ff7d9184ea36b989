"""SciPy's sparse matrices and pandas' tables, taken apart into plain data and built again."""

import re
import sys
from collections.abc import Callable
from importlib import import_module
from typing import Any

import numpy as np

SPARSE_FORMATS = ("coo", "csr", "csc", "lil", "dok", "dia", "bsr")
MAX_SPARSE_SIDE = 10**8
EXTENSION_DTYPE = re.compile(r"str|string|category|boolean|(U?Int|Float)\d+|datetime64\[[\w/+:, -]+\]")


def _split_sparse(matrix: Any) -> tuple[Any, ...]:
    entries = matrix.tocoo()
    is_matrix = sys.modules["scipy.sparse"].isspmatrix(matrix)
    return "sparse", matrix.format, is_matrix, matrix.shape, entries.data, *entries.coords


def _sparse(layout: str, is_matrix: bool, shape: tuple[int, ...], data: Any, *coords: Any) -> Any:
    if layout not in SPARSE_FORMATS or max(shape) > MAX_SPARSE_SIDE:
        raise ValueError("not a sparse matrix")
    sparse = import_module("scipy.sparse")
    # The coordinate format is the one whose constructor checks every index.
    build = sparse.coo_matrix if is_matrix else sparse.coo_array
    return build((data, coords), shape=shape).asformat(layout)


def _column(values: Any) -> tuple[Any, str | None]:
    if isinstance(values.dtype, np.dtype):
        return values.to_numpy(), None
    name = str(values.dtype)
    return values.to_numpy(object, na_value=None), name if EXTENSION_DTYPE.fullmatch(name) else None


def _values(values: Any, dtype: str | None) -> Any:
    if type(values) is not np.ndarray or not (dtype is None or EXTENSION_DTYPE.fullmatch(dtype)):
        raise ValueError("not a column")
    return import_module("pandas").Series(values, dtype=dtype or values.dtype)


def _split_index(index: Any) -> tuple[Any, ...]:
    return "index", list(index.names), *(_column(index.get_level_values(i)) for i in range(index.nlevels))


def _index(names: list[Any], *levels: tuple[Any, str | None]) -> Any:
    pandas, arrays = import_module("pandas"), [_values(*level) for level in levels]
    if len(arrays) > 1:
        return pandas.MultiIndex.from_arrays(arrays, names=names)
    return pandas.Index(arrays[0], name=names[0])


def _split_frame(frame: Any) -> tuple[Any, ...]:
    return "frame", frame.index, frame.columns, *(_column(column) for _, column in frame.items())


def _labelled(table: Any, labels: Any, axis: int) -> Any:
    if not issubclass(type(labels), sys.modules["pandas"].Index):
        raise TypeError("not an index")
    return table.set_axis(labels, axis=axis)


def _frame(index: Any, labels: Any, *columns: tuple[Any, str | None]) -> Any:
    data = {i: _values(*column) for i, column in enumerate(columns)}
    frame = import_module("pandas").DataFrame(data, index=None if data else range(len(index)))
    return _labelled(_labelled(frame, index, 0), labels, 1)


def _series(index: Any, name: Any, column: tuple[Any, str | None]) -> Any:
    series = _labelled(_values(*column), index, 0)
    series.name = name
    return series


# Each builder, and the types of its parts.
BUILDERS: dict[str, tuple[Any, ...]] = {
    "sparse": (_sparse, str, bool, tuple, np.ndarray),
    "index": (_index, list, tuple),
    "frame": (_frame, object, object, tuple),
    "series": (_series, object, object, tuple),
}


def splitter(kind: type) -> Callable[[Any], tuple[Any, ...]] | None:
    # A library that is not loaded cannot have made the value.
    if (sparse := sys.modules.get("scipy.sparse")) and issubclass(kind, (sparse.sparray, sparse.spmatrix)):
        return _split_sparse
    if pandas := sys.modules.get("pandas"):
        if issubclass(kind, pandas.Index):
            return _split_index
        if issubclass(kind, pandas.DataFrame):
            return _split_frame
        if issubclass(kind, pandas.Series):
            return lambda series: ("series", series.index, series.name, _column(series))
    return None
