from itertools import pairwise

import numpy as np
import pytest
from PEPit.functions import SmoothConvexFunction
from support.devices import assert_portable, dense_and_sparse
from support.worst_case import worst_gap

import course
from course import bounds

RNG = np.random.default_rng(0)
A, b = RNG.normal(size=(30, 5)), RNG.normal(size=30)
BEST = np.linalg.lstsq(A, b)[0]
METHODS = {
    "fixed": (lambda f, x: course.gradient_descent(f, x, step=0.5 / f.L), 0),
    "armijo": (course.armijo_descent, 9),
    "exact": (course.exact_descent, 55),
}


@pytest.mark.parametrize("k", [1, 6])
def test_worst_case_is_the_sharp_bound(k):
    worst = worst_gap(lambda f, x: course.gradient_descent(f, x, step=0.5), k, SmoothConvexFunction, L=2)
    assert worst == pytest.approx(bounds.gradient_descent_sharp(L=2, R=1)(k), rel=1e-5)


def test_exact_search_attains_its_rate_and_turns_at_right_angles():
    f = course.Quadratic(np.diag([1.0, 9.0]))
    path = course.iterates(course.exact_descent(f, [9, 1]), 10)
    gaps, moves = [f(x) for x in path], np.diff(path, axis=0)
    np.testing.assert_allclose(
        gaps, bounds.exact_descent_quadratic(kappa=9, gap0=gaps[0])(range(11)), rtol=1e-8
    )
    np.testing.assert_allclose(np.sum(moves[1:] * moves[:-1], axis=1), 0, atol=1e-8)


def test_exact_search_finds_a_step_far_above_one():
    f = course.Quadratic([[1e-6]])
    assert course.exact_step(f, np.ones(1), -f.grad(np.ones(1))) == pytest.approx(1e6)


def test_armijo_takes_the_first_trial_step_that_passes():
    f, start = course.LeastSquares(A, b), np.ones(5)
    path = course.iterates(course.armijo_descent(f, start, step=2, shrink=0.7, c=0.3), 12)
    for x, after in pairwise(path):
        g = f.grad(x)
        step = next(t for t in 2 * 0.7 ** np.arange(50) if f(x - t * g) <= f(x) - 0.3 * t * (g @ g))
        np.testing.assert_allclose(after, x - step * g)


def test_armijo_backs_out_of_a_region_where_f_is_undefined():
    f = course.Formula(lambda x: np.sum(x - np.log(x)), grad=lambda x: 1 - 1 / x)
    assert course.run(course.armijo_descent(f, [5], step=100), 200).last == pytest.approx(1, abs=1e-6)


def test_every_bound_holds_on_a_run():
    f = course.LeastSquares(A, b)
    record = {"gap": lambda x: f(x) - f(BEST), "slope": lambda x: np.sum(f.grad(x) ** 2)}
    trace = course.run(course.gradient_descent(f, np.zeros(5), step=1 / f.L), 30, record=record).trace
    gap0, R = trace["gap"][0], np.linalg.norm(BEST)
    assert bounds.gradient_descent(L=f.L, R=R).check(trace["gap"]) > 0.01
    assert bounds.gradient_descent_strongly_convex(L=f.L, mu=f.mu, gap0=gap0).check(trace["gap"]) == 1
    smallest = np.minimum.accumulate(trace["slope"])
    assert bounds.gradient_descent_nonconvex(L=f.L, gap0=gap0).check(smallest, k=range(1, 32)) > 0.1
    gaps = course.run(course.armijo_descent(f, np.zeros(5)), 30, record=record).trace["gap"]
    assert bounds.armijo_descent(L=f.L, R=R).check(gaps) > 0.001


@pytest.mark.parametrize("name", METHODS)
@pytest.mark.parametrize("start", [BEST, np.ones(5, dtype=int)], ids=["optimum", "integers"])
def test_steps_past_convergence_stay_at_the_minimizer(name, start):
    result = course.run(METHODS[name][0](course.LeastSquares(A, b), start), 250)
    assert result.status == ("converged" if name == "armijo" else "budget")
    np.testing.assert_allclose(result.last, BEST, atol=1e-6)


@pytest.mark.parametrize("name", METHODS)
@dense_and_sparse
def test_on_a_device(device, name, form):
    method, syncs = METHODS[name]
    make = lambda put: method(course.LeastSquares(put(form(A)), put(b)), put(np.ones(5)))
    assert_portable(make, syncs=syncs, steps=4)


def test_huber_function_attains_the_published_worst_case(truth):
    table = truth("bound_gd_drori_teboulle")
    rows = zip(table["data"]["N"], table["data"]["huber_delta"], table["answer"]["denominator"], strict=True)
    for k, width, denominator in rows:
        f = course.Huber(width)
        last = course.run(course.gradient_descent(f, [1.0], step=1), k).last
        assert f(last) == pytest.approx(1 / denominator, rel=1e-10)
        assert bounds.gradient_descent_sharp(L=1, R=1)(k) == pytest.approx(1 / denominator, rel=1e-10)


def test_armijos_bound_is_within_a_factor_of_two_of_a_real_run():
    """The run is on Huber's function, with the width that is worst for this step and this number of steps."""
    k, step = 50, 0.4
    width = 1 / (2 * k * step + 1)
    f = course.Formula(
        lambda x: np.where(abs(x) < width, x**2 / 2, width * abs(x) - width**2 / 2).sum(),
        grad=lambda x: x.clip(-width, width),
    )
    gaps = course.run(course.armijo_descent(f, [1.0], step=step), k, record={"gap": f}).trace["gap"]
    assert bounds.armijo_descent(L=1, R=1, step=step).check(gaps) == pytest.approx(0.5, abs=0.02)


def test_armijos_bound_counts_on_the_shortest_step_that_backtracking_can_take():
    """A first trial just above 1/L fails on Lx²/2, so the step taken is just above shrink/L."""
    f = course.Formula(lambda x: 2 * x @ x, grad=lambda x: 4 * x)
    start, second = course.iterates(course.armijo_descent(f, [1.0], step=0.25001, shrink=0.3), 1)[:, 0]
    taken = (start - second) / 4
    bound = bounds.armijo_descent(L=4, R=1, step=0.25001, shrink=0.3)
    assert bound(7) == pytest.approx(1 / (2 * taken * 7), rel=1e-3)
