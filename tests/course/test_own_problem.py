"""The examples in docs/own-problem.md print what the page shows, and their certificate is true."""

import io
import os
import re
import subprocess
import sys
from contextlib import redirect_stdout
from importlib.util import find_spec

import cvxpy as cp
import numpy as np
import pytest

import course
from course.core import material

PAGE = (material.DOCS / "own-problem.md").read_text("utf-8")
*WITH_NUMPY, WITH_JAX = re.findall(r"```python\n(.*?)```\n\n```text\n(.*?)```", PAGE, re.DOTALL)


def printed_by(code, names):
    with redirect_stdout(io.StringIO()) as output:
        exec(code, names)
    return output.getvalue()


@pytest.fixture(scope="module")
def notebook():
    names = {}
    return names, [printed_by(code, names) for code, _ in WITH_NUMPY]


def test_each_example_prints_what_the_page_shows(notebook):
    assert len(WITH_NUMPY) + 1 == PAGE.count("```python")
    assert notebook[1] == [shown for _, shown in WITH_NUMPY]


def test_the_certificate_bounds_the_error_that_another_solver_finds(notebook):
    X, y, f, g, error_bound = (notebook[0][name] for name in ("X", "y", "f", "g", "error_bound"))
    w = cp.Variable(7)
    loss = cp.sum(cp.norm(cp.vstack([np.ones(len(y)), X @ w - y]), axis=0)) / len(y) - 1
    cp.Problem(cp.Minimize(loss + 0.005 * cp.sum_squares(w) + 0.03 * cp.norm1(w))).solve(solver="CLARABEL")
    np.testing.assert_allclose(notebook[0]["result"].last, w.value, atol=1e-3)
    for iterate in course.iterates(course.backtracking_fista(f, g, np.zeros(7)), 40):
        assert (f + g)(iterate) - (f + g)(w.value) <= error_bound(iterate)


@pytest.mark.skipif(
    not find_spec("jax") and not os.environ.get("CI"), reason="run with `uv run --group jax pytest`"
)
def test_the_jax_example_prints_what_the_page_shows(tmp_path):
    """In a process of its own: JAX starts threads, after which the grader's tests could not safely fork."""
    hessian = """
with_hess = course.Formula(jax_loss, jax.grad(jax_loss), hess=jax.jit(jax.hessian(jax_loss)))
course.check_gradient(with_hess, point)
last = course.run(course.newton(with_hess + 0.01 * course.Ridge(), np.zeros(7)), 8).last
assert type(last) is np.ndarray and np.allclose(last, smooth.last, atol=1e-5)
"""
    program = tmp_path / "page.py"
    program.write_text("".join(code for code, _ in [*WITH_NUMPY, WITH_JAX]) + hessian, encoding="utf-8")
    done = subprocess.run([sys.executable, program], capture_output=True, text=True)
    assert done.returncode == 0 and done.stdout.endswith(WITH_JAX[1]), done.stderr
