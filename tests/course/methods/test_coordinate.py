from itertools import islice, pairwise, product

import numpy as np
import pytest
import scipy.linalg
import scipy.sparse
from sklearn.linear_model import Lasso
from support.devices import assert_portable

import course
from course import bounds

RNG = np.random.default_rng(0)
A = RNG.normal(size=(30, 4)) * (RNG.random((30, 4)) < 0.7) * [1, 1, 2, 4]
b = RNG.normal(size=30)
Q, BEST = A.T @ A, np.linalg.lstsq(A, b)[0]
FORMS = [np.asarray, scipy.sparse.csr_array]
METHODS = {
    "smooth": (lambda f, x: course.coordinate_descent(f, x, order=course.cyclic_order(4)), 0),
    "proximal": (
        lambda f, x: course.proximal_coordinate_descent(f, course.L1(0), x, order=course.cyclic_order(4)),
        0,
    ),
    "greedy": (course.gauss_southwell, 4),
}


def functions(put=lambda x: x, form=np.asarray):
    X = put(form(A))
    return (
        course.LeastSquares(X, put(b)),
        course.Logistic(X, put(np.sign(b)), 0.1),
        course.Quadratic(put(Q), put(b[:4])),
    )


@pytest.mark.parametrize("form", FORMS)
def test_partials_and_constants_agree_with_the_gradient_and_hessian(form):
    for f in functions(form=form):
        view, x = course.coordinatewise(f), np.ones(4)
        z = view.A @ x
        view.move(2, -0.7, x, z)
        np.testing.assert_allclose([view.partial(j, x, z) for j in range(4)], f.grad(x))
        np.testing.assert_allclose(view.partials(x, z), f.grad(x))
        np.testing.assert_allclose(view.L, f.hess(np.zeros(4)).diagonal())


def test_cyclic_order_on_a_quadratic_is_gauss_seidel():
    f = course.Quadratic(Q, b[:4])
    path = course.iterates(METHODS["smooth"][0](f, np.ones(4)), 6)
    for x, after in pairwise(path):
        np.testing.assert_allclose(
            after, scipy.linalg.solve_triangular(np.tril(Q), b[:4] - np.triu(Q, 1) @ x, lower=True)
        )
    singly = course.coordinate_descent(f, np.ones(4), order=course.one_at_a_time(course.cyclic_order(4)))
    np.testing.assert_allclose(course.iterates(singly, 24)[::4], path)
    gaps, L = [f(x) - f(f.minimizer) for x in path], Q.diagonal()
    assert (
        bounds.coordinate_cyclic(mu=f.mu, L=f.L, L_min=L.min(), L_max=L.max(), d=4, gap0=gaps[0]).check(gaps)
        == 1
    )


def expected(method, value, chances, k):
    """The exact mean of `value` after each of k updates, over every sequence of coordinates."""
    total = 0
    for draws in product(range(len(chances)), repeat=k):
        path = course.iterates(method([[j] for j in draws]), k)
        total = total + np.prod(chances[list(draws)]) * np.array([value(x) for x in path])
    return total


def test_random_rates_are_attained_along_the_flattest_direction():
    L, start = np.array([1.0, 3.0, 3.0]), np.array([1.0, 0, 0])
    f = course.Quadratic(np.diag(L))
    means = expected(lambda order: course.coordinate_descent(f, start, order=order), f, L / 7, 3)
    np.testing.assert_allclose(means, bounds.coordinate_importance(mu=1, L_sum=7, gap0=0.5)(range(4)))
    f = course.Quadratic([[2, -1], [-1, 2]])
    means = expected(lambda order: course.coordinate_descent(f, [1, 1], order=order), f, np.full(2, 0.5), 4)
    bound = bounds.coordinate_uniform(mu=1, L_max=2, d=2, gap0=1)
    assert bound.check(means) == pytest.approx(1) == means[1] / bound(1)


def test_orders_draw_what_they_say():
    rng = np.random.default_rng(0)
    draw = lambda order: np.array(list(islice(order, 3000)))
    shares = lambda sweeps: np.bincount(sweeps.ravel()) / sweeps.size
    np.testing.assert_allclose(
        shares(draw(course.importance_order([1, 0, 4], rng))), [0.2, 0, 0.8], atol=0.02
    )
    uniform, shuffled = draw(course.random_order(3, rng)), draw(course.shuffled_order(3, rng))
    np.testing.assert_allclose(shares(uniform), 1 / 3, atol=0.02)
    assert (len(np.unique(uniform, axis=0)), len(np.unique(shuffled, axis=0))) == (27, 6)


def test_gauss_southwell_takes_the_coordinate_that_gains_most():
    f = course.LeastSquares(A, b)
    path = course.iterates(course.gauss_southwell(f, np.ones(4)), 2)
    for x, after in pairwise(path):
        for _ in range(4):
            x = min(x - np.diag(f.grad(x) / Q.diagonal()), key=f)
        np.testing.assert_allclose(after, x)
    gaps = [f(x) - f(BEST) for x in path]
    assert bounds.gauss_southwell(mu=f.mu, L_sum=Q.trace(), gap0=gaps[0]).check(gaps, k=[0, 4, 8]) == 1


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_proximal_sweeps_are_scikit_learns_and_obey_their_bound():
    lasso = course.Lasso(A, b, 2)
    method = lambda order: course.proximal_coordinate_descent(lasso.f, lasso.g, np.zeros(4), order=order)
    path = course.iterates(method(course.cyclic_order(4)), 60)
    for k in (1, 2, 60):
        np.testing.assert_allclose(
            path[k], Lasso(2 / 30, fit_intercept=False, max_iter=k, tol=0).fit(A, b).coef_
        )
    assert 0 < np.count_nonzero(path[-1]) < 4
    means = expected(method, lambda x: lasso(x) - lasso(path[-1]), np.full(4, 0.25), 3)
    assert (
        bounds.coordinate_proximal(d=4, R_L=np.sqrt(Q.diagonal() @ path[-1] ** 2), gap0=means[0]).check(means)
        > 0.3
    )


def test_each_coordinate_may_have_its_own_limits():
    f, box = course.Quadratic(np.eye(3), [5, 5, -5]), course.Box([0, 0, -2], [1, 9, 0])
    result = course.run(course.proximal_coordinate_descent(f, box, np.zeros(3), order=[range(3)]), 9)
    assert (result.last.tolist(), result.steps) == ([1, 5, -2], 1)


@pytest.mark.parametrize("name", METHODS)
@pytest.mark.parametrize("start", [BEST, np.ones(4, dtype=int)], ids=["optimum", "integers"])
@pytest.mark.parametrize("units", [[1, 1, 1, 1], [1e-6, 1, 1e6, 0]], ids=["plain", "scaled, one column zero"])
def test_steps_past_convergence_stay_at_a_minimizer(name, start, units):
    x = course.run(METHODS[name][0](course.LeastSquares(A * units, b), start), 100).last
    used = A[:, np.flatnonzero(units)]
    np.testing.assert_allclose(A * units @ x, used @ np.linalg.lstsq(used, b)[0], atol=1e-9)


def test_bad_input_is_refused_by_name():
    with pytest.raises(TypeError, match="f must be a Quadratic"):
        next(course.gauss_southwell(course.Rosenbrock(), [0, 0]))
    with pytest.raises(ValueError, match="L must hold"):
        course.importance_order([0, 0], RNG)


@pytest.mark.parametrize("name", METHODS)
@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("which", range(3))
def test_on_a_device(device, name, form, which):
    method, syncs = METHODS[name]
    assert_portable(lambda put: method(functions(put, form)[which], put(np.ones(4))), syncs=syncs, steps=2)


def test_an_order_for_too_many_coordinates_is_refused():
    f, order = course.Quadratic(np.eye(2)), course.cyclic_order(3)
    for method in (
        course.coordinate_descent(f, [1, 1], order=order),
        course.proximal_coordinate_descent(f, course.L1(1), [1, 1], order=order),
    ):
        with pytest.raises(ValueError, match=r"coordinate 2, but x has only 2.* cyclic_order\(2\)"):
            course.run(method, 1)
