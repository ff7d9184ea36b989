import re

import numpy as np
import pytest
import scipy.sparse

import course
from course.plots.source import source_of

F = course.Quadratic(np.eye(2))
RNG = np.random.default_rng(0)
COLUMN = course.Formula(sum, grad=lambda x: x[:, None])


def descent(f=F):
    return course.gradient_descent(f, [1, 1], step=1)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: course.gradient_descent(F, [1, 1], step=-1), "step must be a positive number, not -1"),
        (lambda: course.gradient_descent(F, [1, 1], step=np.nan), "step must"),
        (lambda: course.gradient_descent(F, [1, 1], step="1"), "step must"),
        (lambda: course.gradient_descent(F, [1, 1], step=np.ones(2)), "step must"),
        (lambda: course.armijo_descent(F, [1, 1], shrink=1), "shrink must"),
        (lambda: course.gradient_descent(F, [1, np.inf], step=1), "x holds NaN"),
        (lambda: course.gradient_descent(F, [1j, 1], step=1), "x must hold real"),
        (lambda: course.gradient_descent(F, np.ones((2, 1)), step=1), r"x has shape \(2, 1\), but f takes"),
        (lambda: course.LeastSquares(np.ones((3, 2)), np.ones(2)), "A has 3, b has 2"),
        (lambda: course.LeastSquares(np.ones((3, 2)), np.ones((3, 1))), "b must be a vector"),
        (lambda: course.LeastSquares(scipy.sparse.csr_array([[np.nan]]), [1]), "A holds NaN"),
        (lambda: course.Logistic(np.eye(2), [0, 1]), "y must hold only -1 and"),
        (lambda: course.Quadratic([[1, 2], [0, 1]]), "Q must be a symmetric"),
        (lambda: course.Quadratic(np.eye(2), np.ones((2, 1))), "b must be a vector"),
        (lambda: course.Logistic(np.ones((0, 2)), []), "X must be a matrix with one or more rows"),
        (lambda: course.gradient_descent(F, None, step=1), "x must hold real numbers, not None"),
        (
            lambda: course.gradient_descent(F, [[1, 2], [3]], step=1),
            "x must be an array, but its rows differ",
        ),
        (lambda: course.conjugate_gradient(np.eye(3), [1, 1], [0, 0]), "A has shape"),
        (lambda: course.pegasos(course.Hinge(np.eye(2), [1, -1]), [0, 0], rng=RNG), "positive ridge"),
        (lambda: course.bounds.gradient_descent(L=np.nan, R=1), "L must be one number"),
        (lambda: course.data.standardize([[1.0], [np.nan]]), "X holds NaN"),
        (lambda: course.data.with_intercept([1, 2]), r"pass X\[:, None\]"),
    ],
)
def test_bad_input_is_refused_by_name_before_any_step(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_a_numpy_step_leaves_float32_alone():
    f = course.Quadratic(np.eye(2, dtype=np.float32))
    method = course.gradient_descent(f, np.ones(2, dtype=np.float32), step=1 / np.sqrt(2.0))
    assert course.run(method, 3).last.dtype == np.float32


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: descent(lambda x: x @ x), r"f needs f.grad, .* course.Formula\(f, grad=...\)"),
        (lambda: course.newton(course.Formula(sum, grad=np.ones_like), [1]), "f needs f.hess"),
        (lambda: course.projected_gradient(F, course.L1(), [1, 1], step=1), "C needs C.project"),
        (lambda: course.fista(F, course.L1, [1, 1], step=1), "g is the class L1 itself"),
        (lambda: course.irls(F, [1, 1]), "f must be a Logistic, but its type is Quadratic"),
        (lambda: course.interior_point(F), "problem must be a QuadraticProgram"),
        (lambda: course.fixed_point_iteration(np.eye(2), [1, 1]), "T must be a function"),
        (lambda: course.extragradient(course.Bilinear([[1]]), [1], step=1), r"pass field\(f\)"),
        (lambda: course.random_directions(F, [1, 1], step=1, rng=0), "rng must be a random generator"),
        (lambda: course.coordinate_descent(F, [1, 1], order=range(2)), "order must be a stream of sweeps"),
        (lambda: course.averaged(course.newton), "method must be a stream"),
        (lambda: course.gradient_descent(F, [1, 1], 0.1), r"the call is gradient_descent\(f, x, step=...\)"),
        (lambda: course.Hinge([[1]]), r"'y'; the call is Hinge\(X, y, ridge=...\)"),
        (lambda: course.bounds.fista(L=1), r"'R'; the call is bounds.fista\(L=..., R=...\)"),
        (lambda: course.run(descent(), 1, record=F), "record must map names to functions"),
        (lambda: course.run(descent(), 1, record={"f": 0.5}), "record must map names to functions"),
        (lambda: course.run(descent(), 1, record={"f": F}, until=1e-3), "until must be a name"),
    ],
)
def test_the_wrong_kind_of_argument_is_refused_by_name_before_any_step(call, message):
    with pytest.raises(TypeError, match=message):
        call()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: course.run(descent(COLUMN), 1), r"grad\(x\) has shape \(2, 1\), but x has shape \(2,\)"),
        (lambda: course.run(descent(), 1, record={"g": F.grad}, until=("g", 0)), "must watch one number"),
        (lambda: course.run(course.admm(F, F, [1, 1], step=1), 1, record={"f": F}), r"f\(state.x\)"),
    ],
)
def test_slips_that_only_a_run_can_show_are_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.parametrize(
    "oracle",
    [
        course.Simplex().project,
        course.Ball().contains,
        course.Box(0, 1).lmo,
        course.L1(),
        course.TopK(1),
        course.MaxNorm().sharp,
        course.sigmoid,
    ],
)
def test_an_oracle_can_be_tried_on_a_list(oracle):
    np.testing.assert_array_equal(oracle([3, -4]), oracle(np.array([3.0, -4.0])))


@pytest.mark.parametrize("thing", [course.pegasos, course.chebyshev, course.mirror_prox, course.MaxNorm])
def test_a_slide_shows_no_check(thing):
    assert not re.search(r"^@|check|raise", source_of(thing), re.MULTILINE)
