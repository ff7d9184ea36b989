"""The stand-in is only worth what it shares with CuPy, so both are put to the same calls."""

import os

import numpy as np
import pytest
from support import real_cupy

import course

pytestmark = pytest.mark.skipif(
    not real_cupy.INSTALLED and not os.environ.get("CI"), reason="run with `uv run --group cupy pytest`"
)

REFUSED = [
    "np.eye(3, like=x)",
    "np.full(3, 1.0, like=x)",
    "np.ones(3, like=x)",
    "np.argsort(x, stable=True)",
    "np.clip(x, min=0)",
    "np.linalg.svdvals(x)",
    "np.maximum.accumulate(x)",
    "np.stack([x, np.ones((3, 3))])",
    "x.astype(float, casting='safe')",
    "x.sum(initial=0)",
    "x.flatten(order='C').resize((3, 3), refcheck=False)",
    "x + np.ones(3)",
    "np.asarray(x)",
]
ACCEPTED = [
    "np.zeros(3, like=x)",
    "np.arange(3, like=x)",
    "np.full_like(x, 2.0, shape=4)",
    "np.argsort(x[0], kind='stable')",
    "np.clip(x, 0, 1)",
    "np.linalg.eigvalsh(x @ x.T)",
    "x[[0, 2]].sum(axis=0)",
]
HOST = np.arange(9.0).reshape(3, 3) ** 2


@pytest.mark.parametrize("call", REFUSED)
def test_a_call_that_cupy_refuses_is_refused(device, call):
    eval(call, {"np": np, "x": HOST})
    with pytest.raises(real_cupy.REFUSALS):
        eval(call, {"np": np, "x": course.to_device(HOST)})


@pytest.mark.parametrize("call", ACCEPTED)
def test_a_call_that_cupy_accepts_gives_numpys_result(device, call):
    result = eval(call, {"np": np, "x": course.to_device(HOST)})
    np.testing.assert_allclose(result.get(), eval(call, {"np": np, "x": HOST}), rtol=1e-9)
