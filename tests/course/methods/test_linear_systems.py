import numpy as np
import pytest
import scipy.sparse
import scipy.sparse.linalg
from numpy.polynomial import Chebyshev
from support.devices import assert_portable, dense_and_sparse
from support.refusals import refusals

import course
from course import bounds

RNG = np.random.default_rng(0)
SPECTRUM = np.linspace(2, 50, 30)
Q = np.linalg.qr(RNG.normal(size=(30, 30)))[0]
A, b, START = Q * SPECTRUM @ Q.T, RNG.normal(size=30), RNG.normal(size=30)
BEST = np.linalg.solve(A, b)


def heavy_ball(A, b, x):
    f = course.Formula(None, grad=lambda x: A @ x - b)
    return course.heavy_ball(f, x, **course.heavy_ball_tuning(mu=2, L=50))


def jacobi_cg(A, b, x):
    return course.preconditioned_conjugate_gradient(A, b, x, precondition=lambda r: r / A.diagonal())


METHODS = {
    "richardson": (lambda A, b, x: course.richardson(A, b, x, step=2 / 52), 0),
    "chebyshev": (lambda A, b, x: course.chebyshev(A, b, x, mu=2, L=50), 0),
    "heavy_ball": (heavy_ball, 0),
    "cg": (course.conjugate_gradient, 1),
    "pcg": (jacobi_cg, 1),
}


def error_polynomials(name, steps):
    """Row k holds, for each eigenvalue, the factor by which k steps multiply the error."""
    return course.iterates(METHODS[name][0](np.diag(SPECTRUM), np.zeros(30), np.ones(30)), steps)


@pytest.mark.parametrize(
    ("name", "theorem"),
    [
        ("richardson", bounds.richardson),
        ("chebyshev", bounds.chebyshev_sharp),
        ("heavy_ball", bounds.heavy_ball),
    ],
)
def test_the_worst_eigenvalue_attains_the_bound(name, theorem):
    worst = abs(error_polynomials(name, 25)).max(axis=1)
    np.testing.assert_allclose(3 * worst, theorem(kappa=25, error0=3)(range(26)), rtol=1e-9)


def test_chebyshev_error_is_the_scaled_chebyshev_polynomial():
    errors = error_polynomials("chebyshev", 12)
    for k, error in enumerate(errors):
        T = Chebyshev.basis(k, domain=[2, 50])
        np.testing.assert_allclose(error, T(SPECTRUM) / T(0), atol=1e-13)
    assert bounds.chebyshev(kappa=25).check(abs(errors).max(axis=1)) > 0.999


def test_conjugate_gradient_is_the_best_point_of_each_krylov_space():
    path = course.iterates(course.conjugate_gradient(A, b, START), 7)
    r = b - A @ START
    for k in range(1, 8):
        K = np.linalg.qr(np.column_stack([np.linalg.matrix_power(A / 50, j) @ r for j in range(k)]))[0]
        np.testing.assert_allclose(path[k], START + K @ np.linalg.solve(K.T @ A @ K, K.T @ r), atol=1e-9)


def test_conjugate_gradient_meets_its_bound_on_chebyshev_nodes():
    nodes = 26 + 24 * np.cos(np.linspace(0, np.pi, 11))
    start = np.sqrt(np.r_[0.5, np.ones(9), 0.5]) / nodes
    errors = np.sqrt(
        course.iterates(course.conjugate_gradient(np.diag(nodes), 0 * nodes, start), 10) ** 2 @ nodes
    )
    assert bounds.conjugate_gradient(kappa=25, error0=errors[0]).check(errors) > 0.999


def test_conjugate_gradient_needs_one_step_for_each_distinct_eigenvalue():
    clustered = Q * np.repeat([1.0, 7, 30], 10) @ Q.T
    path = course.iterates(course.conjugate_gradient(clustered, b, START), 3)
    residuals = np.linalg.norm(path @ clustered - b, axis=1)
    assert residuals[3] < 1e-10 < 1 < residuals[2]


def test_preconditioning_is_conjugate_gradient_in_scaled_variables():
    s = 1 / np.sqrt(A.diagonal())
    scaled = course.iterates(course.conjugate_gradient(s[:, None] * A * s, s * b, START / s), 12)
    np.testing.assert_allclose(course.iterates(jacobi_cg(A, b, START), 12), s * scaled, atol=1e-11)


def test_preconditioning_undoes_bad_scaling():
    s = np.geomspace(1e-8, 1e8, 30)
    result = course.run(jacobi_cg(s[:, None] * A * s, s * b, np.zeros(30)), 60)
    assert result.status == "converged"
    np.testing.assert_allclose(result.last, BEST / s, rtol=1e-9)


@pytest.mark.parametrize("name", METHODS)
@pytest.mark.parametrize("start", [BEST, np.ones(30, dtype=int)], ids=["optimum", "integers"])
@pytest.mark.parametrize("dtype", [np.float64, np.float32])
def test_steps_past_convergence_stay_at_the_solution(name, start, dtype):
    start = start.astype(dtype) if start is BEST else start
    result = course.run(METHODS[name][0](A.astype(dtype), b.astype(dtype), start), 600)
    assert result.status == ("converged" if "cg" in name else "budget")
    np.testing.assert_allclose(result.last, BEST, atol=100 * np.finfo(dtype).eps)


@pytest.mark.parametrize("name", ["cg", "pcg"])
def test_a_zero_residual_and_negative_curvature_end_with_a_status(name):
    method = METHODS[name][0]
    assert course.run(method(A, np.zeros(30), np.zeros(30)), 5).status == "converged"
    assert course.run(method(np.array([[1.0, 2], [2, 1]]), [1, 0], [0, 0]), 5).status == "unbounded"


@pytest.mark.parametrize("name", ["cg", "pcg"])
@pytest.mark.parametrize("seed", range(8))
def test_a_singular_system_with_solutions_is_solved_and_left_alone(name, seed):
    rng = np.random.default_rng(seed)
    X, y = rng.normal(size=(20, 50)), rng.normal(size=20)
    result = course.run(METHODS[name][0](X.T @ X, X.T @ y, np.zeros(50)), 300)
    assert result.status == "converged"
    np.testing.assert_allclose(X @ result.last, y, atol=1e-10)


def test_conjugate_gradient_takes_an_operator():
    operator = scipy.sparse.linalg.aslinearoperator(A)
    np.testing.assert_allclose(course.run(course.conjugate_gradient(operator, b, START), 60).last, BEST)


def test_chebyshev_solves_a_multiple_of_the_identity_at_once():
    path = course.iterates(course.chebyshev(2 * np.eye(2), [2, 4], [0, 0], mu=2, L=2), 3)
    assert path[1:].tolist() == [[1, 2]] * 3


test_bad_input_is_refused_by_name = refusals(
    (lambda: course.richardson(A, b, START, step=-1), "step"),
    (lambda: course.richardson(A, b, START[:3], step=1), "x has shape"),
    (lambda: course.chebyshev(A, b, START, mu=3, L=2), "mu must not exceed L"),
    (lambda: course.heavy_ball_tuning(mu=3, L=2), "mu must not exceed L"),
    (lambda: course.conjugate_gradient(A[:3], b, START), "A has shape"),
    (lambda: course.conjugate_gradient(A, b[:, None], START), "b must be a vector"),
    (lambda: course.conjugate_gradient(A, b * np.nan, START), "b holds NaN"),
    (lambda: jacobi_cg(-A, b, START), "precondition must be positive"),
)


@pytest.mark.parametrize("name", METHODS)
@dense_and_sparse
def test_on_a_device(device, name, form):
    method, syncs = METHODS[name]
    assert_portable(lambda put: method(put(form(A)), put(b), put(START)), syncs=syncs)
