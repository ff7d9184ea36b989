from itertools import pairwise

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from support.derivatives import central_differences
from support.devices import assert_portable, assert_portable_on_logistic, dense_and_sparse

import course
from course import bounds

RNG = np.random.default_rng(0)
X = RNG.normal(size=(60, 4))
y = np.sign(X @ np.ones(4) + 2 * RNG.normal(size=60))
LOGISTIC = course.Logistic(X, y, ridge=0.01)
BEST = LogisticRegression(C=1 / 0.6, fit_intercept=False, solver="newton-cg", tol=1e-14).fit(X, y).coef_[0]
# x²/2 + x³/6: its second derivative, 1 + x, is 1-Lipschitz.
CUBIC = course.Formula(
    lambda x: np.sum(x**2 / 2 + x**3 / 6), lambda x: x + x**2 / 2, lambda x: np.diag(1 + x)
)
# The sum of cosines: its Hessian is 1-Lipschitz too, and zero is a maximum.
WAVES = course.Formula(lambda x: np.cos(x).sum(), lambda x: -np.sin(x), lambda x: np.diag(-np.cos(x)))
SAFE = [course.newton, course.newton_cg]
METHODS = {
    "pure": (course.pure_newton, 0),
    "damped": (course.damped_newton, 0),
    "irls": (course.irls, 0),
    "newton": (course.newton, 3),
    "cg": (course.newton_cg, 11),
    "cubic": (lambda f, x: course.cubic_newton(f, x, M=1), 2),
}


def test_logistic_derivatives():
    w, v = np.random.default_rng(1).normal(size=(2, 4))
    np.testing.assert_allclose(LOGISTIC.hess(w), central_differences(LOGISTIC.grad, w), atol=1e-8)
    np.testing.assert_allclose(LOGISTIC.hessian_product(w)(v), LOGISTIC.hess(w) @ v)
    value, grad = LOGISTIC.value_and_grad(w)
    assert value == LOGISTIC(w)
    np.testing.assert_allclose(grad, central_differences(LOGISTIC, w), atol=1e-8)


def test_quadratic_convergence_is_tight():
    errors = abs(course.iterates(course.pure_newton(CUBIC, [-0.1]), 4)[:, 0])
    bound = bounds.newton_quadratic(mu=0.9, M=1, R=0.1)
    bound.check(errors)
    assert errors[1] == pytest.approx(bound(1))
    assert errors[2] > 0.8 * bound(2)
    assert bound(5000) == 0
    with pytest.raises(ValueError, match="R must be below"):
        bounds.newton_quadratic(mu=1, M=1, R=2)(1)


@pytest.mark.parametrize("method", [course.pure_newton, course.damped_newton, course.newton])
def test_a_change_of_variables_changes_nothing_however_badly_scaled(method):
    T = (np.eye(4) + 0.3) * [1e-8, 1, 1e4, 1e8]
    plain, changed = (course.iterates(method(course.Logistic(A, y), np.zeros(4)), 4) for A in (X, X @ T))
    np.testing.assert_allclose(changed @ T.T, plain, atol=1e-6)


@pytest.mark.parametrize("method", [course.irls, course.newton])
def test_from_a_good_start_the_steps_are_pure_newton_steps(method):
    pure = course.iterates(course.pure_newton(LOGISTIC, np.zeros(4)), 4)
    np.testing.assert_allclose(course.iterates(method(LOGISTIC, np.zeros(4)), 4), pure, atol=1e-12)


def test_damped_newton_gains_what_self_concordance_promises():
    # On x − log x, from the left of 1, the promise is exact.
    f = course.LogBarrier(course.QuadraticProgram([1], G=[[-1]], h=[0]))
    path = course.iterates(course.damped_newton(f, [50.0]), 3)
    for x, after in pairwise(path[:2]):
        decrement = course.newton_decrement(f, x)
        assert decrement == pytest.approx(49)
        assert f(x) - f(after) == pytest.approx(decrement - np.log1p(decrement))
    box = course.LogBarrier(course.QuadraticProgram([9, -20], G=np.r_[np.eye(2), -np.eye(2)], h=np.ones(4)))
    for x, after in pairwise(course.iterates(course.damped_newton(box, [0.9, -0.9]), 14)):
        decrement = course.newton_decrement(box, x)
        assert box(x) - box(after) >= decrement - np.log1p(decrement) - 1e-12
        assert course.newton_decrement(box, after) <= 2 * decrement**2 + 1e-12


@pytest.mark.parametrize("method", SAFE)
def test_safe_methods_go_downhill_where_pure_newton_climbs(method):
    assert WAVES(course.run(course.pure_newton(WAVES, [0.3, 3]), 20).last) == pytest.approx(0)
    result = course.run(method(WAVES, [0.3, 3]), 50, record={"f": WAVES})
    assert result.trace["f"][-1] == pytest.approx(-2)
    assert (np.diff(result.trace["f"]) <= 1e-14).all()
    np.testing.assert_allclose(course.run(method(course.Rosenbrock(), [-1.2, 1]), 100).last, 1, atol=1e-12)


def test_negative_curvature_is_flipped():
    H = np.array([[1.0, 3], [3, 1]])  # curvatures 4 and −2
    np.testing.assert_allclose(course.modified_solve(H, np.array([1.0, -1])), [0.5, -0.5])


@pytest.mark.parametrize("method", SAFE)
@pytest.mark.parametrize("start", [30, 1e4])
def test_huge_logits_without_a_ridge(method, start):
    f = course.Logistic(X, y)
    assert course.run(course.pure_newton(f, np.full(4, start)), 50).status == "diverged"
    assert abs(f.grad(course.run(method(f, np.full(4, start)), 2000).last)).max() < 1e-12


@pytest.mark.parametrize("method", SAFE)
def test_the_minimizer_is_found_even_when_rounding_hides_the_fall_in_f(method):
    f = course.Formula(lambda w: LOGISTIC(w) + 1e12, LOGISTIC.grad, LOGISTIC.hess)
    np.testing.assert_allclose(course.run(method(f, np.zeros(4)), 50).last, BEST, atol=1e-10)


@pytest.mark.parametrize("method", SAFE)
def test_zero_gradient_and_zero_hessian(method):
    f = course.Quadratic(np.zeros((2, 2)))
    result = course.run(method(f, [1, 2]), 5)
    assert (result.steps, result.status) == (0, "converged")


def test_newton_cg_never_forms_the_hessian_and_is_superlinear():
    f = course.Counted(LOGISTIC)
    slopes = [np.linalg.norm(LOGISTIC.grad(w)) for w in course.iterates(course.newton_cg(f, np.zeros(4)), 6)]
    assert "hess" not in f.calls
    assert slopes[-1] < 1e-9


def test_truncated_cg_stops_at_the_accuracy_asked_for():
    H, g = np.diag(np.linspace(1, 50, 40)), np.ones(40)
    assert 0.03 < np.linalg.norm(H @ course.truncated_cg(H.dot, g, 0.1) + g) / np.linalg.norm(g) <= 0.1


@pytest.mark.parametrize("case", ["general", "hard", "saddle", "singular"])
def test_cubic_step_meets_the_conditions_for_a_global_minimum(case):
    rng = np.random.default_rng(2)
    for _ in range(10):
        V = np.linalg.qr(rng.normal(size=(4, 4)))[0]
        H = V * np.sort(rng.normal(size=4) * 3) @ V.T * (case != "singular")
        g = V @ (rng.normal(size=4) * {"hard": [0, 0.1, 0.1, 0.1], "saddle": 0}.get(case, 1))
        s = course.cubic_step(H, g, 3.0)
        shifted = H + 1.5 * np.linalg.norm(s) * np.eye(4)
        np.testing.assert_allclose(shifted @ s, -g, atol=1e-9)
        assert np.linalg.eigvalsh(shifted)[0] > -1e-9


def test_cubic_newton_leaves_a_maximum_and_obeys_both_bounds():
    path = course.iterates(course.cubic_newton(WAVES, np.zeros(3), M=1), 12)
    assert WAVES(path[-1]) == pytest.approx(-3)
    slopes = np.linalg.norm(np.sin(path), axis=1)
    assert bounds.cubic_newton_nonconvex(M=1, gap0=6).check(slopes) > 0.1
    cube = course.Formula(lambda x: abs(x[0]) ** 3 / 6, lambda x: x * abs(x) / 2, lambda x: np.diag(abs(x)))
    gaps = course.run(course.cubic_newton(cube, [2], M=1), 20, record={"f": cube}).trace["f"]
    assert gaps[1] == pytest.approx(cube([2 * (2 - np.sqrt(2))]))
    assert bounds.cubic_newton(M=1, D=2).check(gaps) > 0.09


@pytest.mark.parametrize("name", METHODS)
@pytest.mark.parametrize("start", [BEST, np.zeros(4, dtype=int)], ids=["optimum", "integers"])
def test_steps_past_convergence_stay_at_the_minimizer(name, start):
    result = course.run(METHODS[name][0](LOGISTIC, start), 40)
    assert result.status == ("converged" if name in ("newton", "cg") else "budget")
    np.testing.assert_allclose(result.last, BEST, atol=1e-10)


@pytest.mark.parametrize("name", METHODS)
@dense_and_sparse
def test_on_a_device(device, name, form):
    method, syncs = METHODS[name]
    assert_portable_on_logistic(method, form(X), y, syncs=syncs, steps=3)


def test_softmax_hessian_on_a_device(device):
    labels = np.arange(60) % 3
    make = lambda put: course.newton(course.SoftmaxRegression(put(X), put(labels), 0.1), put(np.eye(4, 3)))
    assert_portable(make, syncs=3, steps=2)
