"""The one test of a method on a device: it runs on the stand-in in CI, and on CuPy under `pytest -m gpu`."""

from itertools import islice

import numpy as np
import pytest
import scipy.sparse
from support.standin import Syncs

import course
from course.core.arrays import on_gpu

dense_and_sparse = pytest.mark.parametrize("form", [np.asarray, scipy.sparse.csr_array])


def _arrays(x):
    if isinstance(x, tuple | list):
        return [array for item in x for array in _arrays(item)]
    return [x] if hasattr(x, "dtype") else []


def assert_portable(make, *, syncs=0, steps=8, dtypes=(np.float64, np.float32)):
    """`make(put)` builds a method from arrays passed through `put`. Use it with the `device` fixture.

    On the device it must give the host's iterates, keep dtype and device, leave yielded arrays alone, and wait
    for the device at most `syncs` times a step (which only the stand-in can count).
    """
    for dtype in dtypes:

        def cast(x, dtype=dtype):
            return x.astype(dtype) if x.dtype.kind == "f" else x

        expected = list(islice(make(cast), steps + 1))
        method = make(lambda x: course.to_device(cast(x)))
        seen, copies, waits = [], [], 0
        for k in range(len(expected)):
            before = Syncs.count
            seen.append(next(method))
            waits += (Syncs.count - before) * (k > 0)
            copies.append(course.to_host(_arrays(seen[-1])))
        assert len(seen) > 1, "the method took no step"
        assert waits <= syncs * (len(seen) - 1), f"{waits} host syncs in {len(seen) - 1} steps"
        tolerance = 1e-8 if dtype is np.float64 else 2e-3
        for got, copy, want in zip(seen, copies, expected, strict=True):
            for array, at_yield, reference in zip(_arrays(got), copy, _arrays(want), strict=True):
                assert on_gpu(array)
                assert array.dtype.kind != "f" or array.dtype == reference.dtype == dtype
                np.testing.assert_array_equal(course.to_host(array), at_yield)
                scale = np.abs(reference).max(initial=0)
                np.testing.assert_allclose(at_yield, reference, rtol=tolerance, atol=tolerance * scale)


def assert_portable_on_logistic(method, X, y, **limits):
    """`assert_portable` for `method(f, x)` on a logistic regression, from zero."""
    start = np.zeros(X.shape[1])
    assert_portable(lambda put: method(course.Logistic(put(X), put(y), 0.01), put(start)), **limits)
