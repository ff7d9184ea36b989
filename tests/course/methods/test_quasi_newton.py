from itertools import pairwise

import numpy as np
import pytest
from support.devices import assert_portable, assert_portable_on_logistic, dense_and_sparse

import course

RNG = np.random.default_rng(0)
X = RNG.normal(size=(60, 6)) * np.arange(1, 7)
y = np.sign(X[:, 0] + 2 * RNG.normal(size=60))
LOGISTIC, QUADRATIC = course.Logistic(X, y, ridge=0.01), course.Quadratic(X.T @ X / 60, X.T @ y)
BEST = course.run(course.newton(LOGISTIC, np.zeros(6)), 50).last
EXPONENTIAL = course.Formula(lambda x: np.sum(np.exp(x) - x), grad=np.expm1)
SEARCHING = [course.bfgs, course.lbfgs, course.nonlinear_cg]
METHODS = {
    "bfgs": (course.bfgs, 10),
    "lbfgs": (course.lbfgs, 6),
    "cg": (course.nonlinear_cg, 12),
    "generic": (lambda f, x: course.line_search_descent(f, x, lambda x, g: -g), 8),
    "bb": (lambda f, x: course.barzilai_borwein(f, x, step=0.1), 0),
}


@pytest.mark.parametrize("c2", [0.9, 0.1, 1e-3])
@pytest.mark.parametrize("step", [1e-9, 1, 1e9])
@pytest.mark.parametrize("f", [course.Rosenbrock(), EXPONENTIAL], ids=["valley", "overflow"])
def test_wolfe_search_meets_both_conditions(f, step, c2):
    for x in np.random.default_rng(1).normal(size=(5, 2)) * 2:
        start = course.evaluate(f, x)
        with np.errstate(all="ignore"):
            end = course.wolfe_search(f, start, -start.grad, step=step, c2=c2)
        s = end.x - x
        assert f(end.x) <= f(x) + 1e-4 * (start.grad @ s)
        assert abs(f.grad(end.x) @ s) <= -c2 * (start.grad @ s)


def test_wolfe_search_refuses_a_flat_point_that_is_no_lower():
    f = course.Formula(lambda x: -np.sin(x[0]), grad=lambda x: -np.cos(x))
    assert course.wolfe_search(f, course.evaluate(f, np.zeros(1)), np.ones(1), step=1.5 * np.pi).value < -0.5


@pytest.mark.parametrize("d", [1.0, 0.0, -1.0], ids=["uphill", "still", "bottomless"])
def test_wolfe_search_gives_up(d):
    f = course.Formula(np.sum, grad=np.ones_like)
    assert course.wolfe_search(f, course.evaluate(f, np.zeros(1)), np.array([d])) is None


def test_generic_descent_along_newton_directions_is_newton():
    direction = lambda x, g: -np.linalg.solve(LOGISTIC.hess(x), g)
    path = course.iterates(course.line_search_descent(LOGISTIC, np.zeros(6), direction), 3)
    np.testing.assert_allclose(path, course.iterates(course.pure_newton(LOGISTIC, np.zeros(6)), 3))


def test_secant_errors_multiply_and_barzilai_borwein_is_the_same_in_one_variable():
    path = course.iterates(course.barzilai_borwein(EXPONENTIAL, [0.5], step=0.2), 6)
    np.testing.assert_allclose(course.iterates(course.secant(EXPONENTIAL, path[1], path[0]), 5), path[1:])
    assert path[6] / (path[5] * path[4]) == pytest.approx(0.5, rel=1e-2)
    result = course.run(course.secant(EXPONENTIAL, 1, 2), 100)
    assert (result.status, result.last) == ("converged", pytest.approx(0))
    with pytest.raises(ValueError, match="two different numbers"):
        next(course.secant(EXPONENTIAL, [1], [1]))


def test_barzilai_borwein_takes_the_exact_step_of_the_iterate_before():
    path = course.iterates(course.barzilai_borwein(QUADRATIC, np.zeros(6), step=0.01), 8)
    for before, x, after in zip(path, path[1:], path[2:], strict=False):
        g = QUADRATIC.grad(before)
        np.testing.assert_allclose(after, x - g @ g / (g @ QUADRATIC.Q @ g) * QUADRATIC.grad(x))


def test_barzilai_borwein_keeps_its_step_on_negative_curvature():
    path = course.iterates(course.barzilai_borwein(course.Quadratic([[-1]]), [1], step=1), 3)
    assert path.ravel().tolist() == [1, 2, 4, 8]


@pytest.mark.parametrize("method", [course.bfgs, course.nonlinear_cg])
def test_exact_searches_on_a_quadratic_give_conjugate_gradient(method):
    expected = course.iterates(course.conjugate_gradient(QUADRATIC.Q, QUADRATIC.b, np.zeros(6)), 6)
    np.testing.assert_allclose(
        course.iterates(method(QUADRATIC, np.zeros(6), c2=1e-8), 6), expected, atol=1e-6
    )


def test_nonlinear_cg_follows_polak_and_ribiere():
    path = course.iterates(course.nonlinear_cg(LOGISTIC, np.ones(6)), 8)
    d = -LOGISTIC.grad(path[0])
    for x, after in pairwise(path):
        np.testing.assert_allclose((after - x) / np.linalg.norm(after - x), d / np.linalg.norm(d), atol=1e-9)
        g_old, g = LOGISTIC.grad(x), LOGISTIC.grad(after)
        d = -g + max(g @ (g - g_old) / (g_old @ g_old), 0) * d


def test_bfgs_update_inverts_the_update_of_the_hessian():
    B, s = QUADRATIC.Q, np.ones(6)
    change = np.arange(6.0)
    B_next = B - np.outer(B @ s, B @ s) / (s @ B @ s) + np.outer(change, change) / (s @ change)
    H = course.bfgs_update(np.linalg.inv(B), s, change)
    np.testing.assert_allclose(H @ B_next, np.eye(6), atol=1e-12)
    assert np.linalg.eigvalsh(H)[0] > 0


def test_lbfgs_steps_by_the_bfgs_matrix_of_its_last_pairs():
    path = course.iterates(course.lbfgs(LOGISTIC, np.ones(6), memory=3), 10)
    grads = np.array([LOGISTIC.grad(x) for x in path])
    S, Y = np.diff(path, axis=0), np.diff(grads, axis=0)
    for k in range(1, 10):
        H = np.eye(6) * (S[k - 1] @ Y[k - 1]) / (Y[k - 1] @ Y[k - 1])
        for j in range(max(0, k - 3), k):
            H = course.bfgs_update(H, S[j], Y[j])
        d = -H @ grads[k]
        np.testing.assert_allclose(S[k] / np.linalg.norm(S[k]), d / np.linalg.norm(d), atol=1e-9)


@pytest.mark.parametrize("method, most", list(zip(SEARCHING, [60, 50, 90], strict=True)))
def test_rosenbrock_takes_few_evaluations_and_none_twice(method, most):
    valley, seen = course.Rosenbrock(), []
    f = course.Formula(lambda x: seen.append(tuple(x)) or valley(x), grad=valley.grad)
    result = course.run(
        method(f, [-1.2, 1]), 99, record={"error": lambda x: abs(x - 1).max()}, until=("error", 1e-8)
    )
    assert result.status == "converged"
    assert len(set(seen)) == len(seen) <= most


def test_value_and_gradient_together_count_as_one_of_each():
    f = course.Counted(LOGISTIC)
    course.evaluate(f, BEST)
    assert f.calls == {"value": 1, "grad": 1}


@pytest.mark.parametrize("method", SEARCHING)
@pytest.mark.parametrize("scales", [[1e-5, 1e5], [1e-12, 1e-12], [1e12, 1e12]])
def test_bad_scaling(method, scales):
    f = course.Quadratic(np.diag(scales), np.array(scales))
    np.testing.assert_allclose(course.run(method(f, [-3, 2]), 200).last, 1, rtol=1e-6)


@pytest.mark.parametrize("method", SEARCHING)
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_converging_to_the_origin_ends_before_underflow(method, dtype):
    f = course.Quadratic(QUADRATIC.Q.astype(dtype))
    result = course.run(method(f, np.ones(6, dtype)), 5000)
    assert result.status == "converged"
    assert abs(result.last).max() < 1e-12


@pytest.mark.parametrize("name", METHODS)
@pytest.mark.parametrize("start", [BEST, np.zeros(6, dtype=int)], ids=["optimum", "integers"])
def test_steps_past_convergence_stay_at_the_minimizer(name, start):
    result = course.run(METHODS[name][0](LOGISTIC, start), 2000)
    assert result.status == ("budget" if name == "bb" else "converged")
    np.testing.assert_allclose(result.last, BEST, atol=1e-9)


@pytest.mark.parametrize("method", SEARCHING)
def test_huge_logits_and_a_zero_gradient(method):
    np.testing.assert_allclose(course.run(method(LOGISTIC, np.full(6, 1e4)), 2000).last, BEST, atol=1e-9)
    assert course.run(method(EXPONENTIAL, [0, 0]), 5).steps == 0


@pytest.mark.parametrize("name", METHODS)
@dense_and_sparse
def test_on_a_device(device, name, form):
    method, syncs = METHODS[name]
    assert_portable_on_logistic(method, form(X), y, syncs=syncs, steps=5)


def test_secant_on_a_device(device):
    assert_portable(
        lambda put: course.secant(EXPONENTIAL, put(np.ones(1)), put(np.full(1, 2.0))), syncs=1, steps=4
    )
