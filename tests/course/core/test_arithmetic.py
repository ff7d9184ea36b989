"""Sums and multiples of oracles."""

import pickle

import cvxpy as cp
import numpy as np
import pytest
from support.devices import assert_portable

import course
from course import L0, L1, Ball, Box, Formula, Huber, LeastSquares, Logistic, Quadratic, Ridge, Shifted

RNG = np.random.default_rng(0)
X, Y, V = RNG.normal(size=(30, 4)), RNG.choice([-1.0, 1], 30), np.array([2.0, -0.1, -3, 0.7])
Q, CENTRE = X.T @ X / 30, np.array([1.0, -2, 0, 3])


def test_a_sum_is_the_function_written_out():
    f, whole = Logistic(X, Y) + 0.3 * Ridge(), Logistic(X, Y, ridge=0.3)
    rows = np.array([3, 7])
    for part in (
        lambda f: f(V),
        lambda f: f.grad(V),
        lambda f: f.hess(V),
        lambda f: f.hessian_product(V)(CENTRE),
        lambda f: f.batch_grad(V, rows),
        lambda f: (f.L, f.mu, f.L_max, f.n, *f.point_shape),
    ):
        np.testing.assert_allclose(part(f), part(whole), rtol=1e-13)


@pytest.mark.parametrize(
    ("combine", "weights", "constant"),
    [
        (lambda f, g: f - g, (1, -1), 0),
        (lambda f, g: -(f + 2 * g) / 4 + 1, (-0.25, -0.5), 1),
        (lambda f, g: 3 - np.float64(2) * f + g * np.int64(3), (-2, 3), 3),
        (lambda f, g: sum([f, g, g]), (1, 2), 0),
        (lambda f, g: 0 * f + 0 * g, (0, 0), 0),
    ],
)
def test_values_derivatives_and_constants_follow_the_weights(combine, weights, constant):
    f, g, (a, b) = LeastSquares(X, Y), Quadratic(Q, CENTRE), weights
    h = combine(f, g)
    assert h(V) == pytest.approx(a * f(V) + b * g(V) + constant)
    np.testing.assert_allclose(h.grad(V), a * f.grad(V) + b * g.grad(V))
    np.testing.assert_allclose(h.hess(V), a * f.hess(V) + b * g.hess(V))
    np.testing.assert_allclose(h.hessian_product(V)(CENTRE), h.hess(V) @ CENTRE)
    curvatures = np.linalg.eigvalsh(h.hess(V))
    assert h.mu <= curvatures[0] + 1e-12 and abs(curvatures).max() <= h.L + 1e-12


W = np.array([1.0, 0, 2, 0.5])
PROXES = [
    (3 * L1(0.2), lambda x: 0.6 * cp.norm1(x), None),
    (0.5 * course.LInfinity(3), lambda x: 1.5 * cp.norm_inf(x), None),
    (L1(W) + L1(0.3) + 2 * Ridge(0.7), lambda x: (W + 0.3) @ cp.abs(x) + 0.7 * cp.sum_squares(x), None),
    (
        0.5 * (Box(0.5, 1) + L1()) + Ridge(),
        lambda x: cp.norm1(x) / 2 + cp.sum_squares(x) / 2,
        lambda x: [x >= 0.5, x <= 1],
    ),
    (
        2 * Ball() + Shifted(Ridge(2), CENTRE),
        lambda x: cp.sum_squares(x - CENTRE),
        lambda x: [cp.norm(x) <= 1],
    ),
    (L1() - Quadratic(0 * Q, CENTRE) + 5, lambda x: cp.norm1(x) + CENTRE @ x, None),
    (
        0.1 * LeastSquares(X, Y) + Quadratic(Q, CENTRE) + Ridge(),
        lambda x: (
            0.05 * cp.sum_squares(X @ x - Y) + cp.quad_form(x, Q) / 2 - CENTRE @ x + cp.sum_squares(x) / 2
        ),
        None,
    ),
    (0 * course.NuclearNorm(), lambda x: 0, None),
]


@pytest.mark.parametrize(
    ("g", "value", "constraints"), PROXES, ids=lambda g: repr(g) * isinstance(g, course.Oracle)
)
def test_a_prox_that_is_kept_solves_its_problem(g, value, constraints):
    x = cp.Variable(4)
    objective = cp.Minimize(0.8 * value(x) + cp.sum_squares(x - V) / 2)
    cp.Problem(objective, constraints(x) if constraints else []).solve(solver="CLARABEL")
    np.testing.assert_allclose(g.prox(V, 0.8), x.value, atol=1e-4)


@pytest.mark.parametrize(
    ("f", "attribute", "reason"),
    [
        (Logistic(X, Y) + L1(), "grad", "L1 has no grad. Keep that term apart"),
        (Logistic(X, Y) + Shifted(L1(), V), "grad", "Shifted has no grad"),
        (Ridge() + np.sum, "grad", "course.autodiff"),
        (Logistic(X, Y) + L1(), "L", "L1 has no L"),
        (Logistic(X, Y) + L1(), "prox", "Logistic has none"),
        (Ridge() + Huber(1), "hess", "Huber has no hess"),
        (Ridge() + L0(), "mu", "L0 has no mu"),
        (Ridge() + Formula(np.sum, np.ones_like, L=1), "mu", "Formula has no mu"),
        (Ridge() - L1(), "mu", "L1 has no L"),
        (Ridge() - L1(), "subgrad", "L1 has no grad"),
        (-L1(), "prox", "negative weight"),
        (L1() - 2 * Ridge(), "prox", "negative weight"),
        (L1() + course.Simplex(), "prox", "splitting method"),
        (L1() + LeastSquares(X, Y), "prox", "splitting method"),
        (Box(0, 1) + Box(2, 3), "prox", "splitting method"),
        (Box(0, 1) + Ball(), "project", "dykstra"),
        (Logistic(X, Y) + Ridge(), "slopes", "Use svrg"),
        (L0() + Box(1, 2), "prox", "splitting method"),
        (Logistic(X, Y) + Logistic(X[:5], Y[:5]), "batch_grad", "one number of samples"),
    ],
)
def test_what_does_not_follow_is_refused_with_the_reason(f, attribute, reason):
    with pytest.raises(AttributeError, match=reason):
        getattr(f, attribute)


@pytest.mark.parametrize("g", [Ridge(), L1() + Ridge()])
def test_a_method_for_one_class_refuses_another_with_the_same_methods(g):
    with pytest.raises(TypeError, match="g must be a L1"):
        course.working_set_lasso(LeastSquares(X, Y), g, V)


def test_a_sum_prints_as_it_was_written():
    assert repr(Logistic(X, Y) - 0.1 * Ridge() - 1) == "Logistic - 0.1 * Ridge - 1"


def test_a_method_passes_on_the_reason():
    with pytest.raises(TypeError, match=r"f needs f.grad, but Logistic \+ L1 has no grad"):
        course.lbfgs(Logistic(X, Y) + L1(), V)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: Ridge() * Ridge(), TypeError, "only by one number"),
        (lambda: V * Ridge(), TypeError, "only by one number"),
        (lambda: Ridge() + V, TypeError, "only a function or one number"),
        (lambda: Ridge() + L1, TypeError, "class itself"),
        (lambda: Ridge() + course.Bilinear(Q), TypeError, "two players"),
        (lambda: np.nan * Ridge(), ValueError, "finite number"),
        (lambda: 0 * Ball(), ValueError, "weight must be positive"),
        (lambda: Ridge() - Ball(), ValueError, "weight must be positive"),
        (lambda: Quadratic(Q) + course.Rosenbrock(), ValueError, "different shapes"),
    ],
)
def test_meaningless_arithmetic_is_refused(call, error, message):
    with pytest.raises(error, match=message):
        call()


def test_a_subgradient_mixes_smooth_and_nonsmooth_terms():
    f = Logistic(X, Y) + 0.2 * course.LInfinity()
    assert all(f(u) >= f(V) + f.subgrad(V) @ (u - V) for u in V + 0.01 * RNG.normal(size=(50, 4)))
    assert f.mu == 0


def test_a_multiple_of_l1_serves_the_lasso_s_own_method():
    f, g = LeastSquares(X, Y), 0.5 * L1(4)
    x = course.run(course.working_set_lasso(f, g, np.zeros(4)), 20).last
    assert course.Lasso(X, Y, 2).duality_gap(x) < 1e-8


def test_a_used_sum_can_be_pickled():
    f = Ridge() + 2 * Quadratic(Q)
    slope = f.grad(V)
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(f)).grad(V), slope)


def test_sums_run_on_a_device(device):
    def method(put):
        f, g = Logistic(put(X), put(Y)) + 0.1 * Ridge() + 1, L1(0.01) + Box(-1, 1) + Ridge()
        return course.fista(f, g, put(V), step=0.5)

    assert_portable(method)
