from itertools import pairwise
from types import SimpleNamespace

import numpy as np
import pytest
import scipy.optimize
import scipy.sparse
from PEPit import PEP
from PEPit.functions import ConvexFunction, ConvexIndicatorFunction, SmoothConvexFunction
from support.devices import assert_portable, dense_and_sparse
from support.worst_case import nth, solve, symbolic, worst_gap

import course
from course import bounds

RNG = np.random.default_rng(0)
A, b = RNG.normal(size=(30, 5)), RNG.normal(size=30)
F, ORTHANT, BEST = course.LeastSquares(A, b), course.Box(0), scipy.optimize.nnls(A, b)[0]
METHODS = {
    "projected": (lambda f, g, x: course.projected_gradient(f, g, x, step=1 / f.L), 0),
    "proximal": (lambda f, g, x: course.proximal_gradient(f, g, x, step=1 / f.L), 0),
    "backtracking": (course.backtracking_proximal_gradient, 2),
}


@pytest.mark.parametrize("k", [1, 4])
@pytest.mark.parametrize(
    ("method", "kind", "theorem"),
    [
        (course.proximal_gradient, ConvexFunction, bounds.proximal_gradient),
        (course.projected_gradient, ConvexIndicatorFunction, bounds.projected_gradient),
    ],
)
def test_worst_case_is_half_the_bound(method, kind, theorem, k):
    problem = PEP()
    f, g = problem.declare_function(SmoothConvexFunction, L=2), problem.declare_function(kind)
    total = f + g
    best, x = total.stationary_point(), problem.set_initial_point()
    problem.set_initial_condition((x - best) ** 2 <= 1)
    prox = symbolic(g).prox
    oracle = SimpleNamespace(prox=prox, project=lambda v: prox(v, 1))
    problem.set_performance_metric(total(nth(method(symbolic(f), oracle, x, step=0.5), k)) - total(best))
    assert solve(problem) == pytest.approx(theorem(L=2, R=1)(k) / 2, rel=1e-4)


def test_proximal_points_worst_case_is_half_its_bound():
    worst = worst_gap(lambda g, x: course.proximal_point(g, x, step=3), 4, ConvexFunction)
    assert worst == pytest.approx(bounds.proximal_point(R=1, step=3)(4) / 2, rel=1e-4)


def test_ista_steps_and_then_shrinks_by_step_times_weight():
    method = course.proximal_gradient(course.Quadratic(np.eye(2), [4, 0.5]), course.L1(1), [0, 2], step=0.5)
    assert course.iterates(method, 3).tolist() == [[0, 2], [1.5, 0.75], [2.25, 0.125], [2.625, 0]]


def test_the_linear_rate_is_attained_along_the_flattest_direction():
    path = course.iterates(
        course.proximal_gradient(course.Quadratic(np.diag([1, 4])), ORTHANT, [3, 0], step=0.25), 9
    )
    limit = bounds.proximal_gradient_strongly_convex(L=4, mu=1, R=3)
    np.testing.assert_allclose(np.linalg.norm(path, axis=1), limit(range(10)))


def test_backtracking_keeps_the_longest_step_so_far_whose_model_lies_above_f():
    g, step = course.L1(2), 5.0
    path = course.iterates(course.backtracking_proximal_gradient(F, g, np.ones(5), step=step, shrink=0.8), 12)
    for x, after in pairwise(path):
        for step in step * 0.8 ** np.arange(99):  # noqa: B020
            d = g.prox(x - step * F.grad(x), step) - x
            if step * np.sum((A @ d) ** 2) <= d @ d:
                break
        np.testing.assert_allclose(after, x + d)


def test_backtracking_obeys_its_bound_and_wastes_few_trials():
    f, start = course.Counted(F), np.ones(5)
    gaps = course.run(course.backtracking_proximal_gradient(f, ORTHANT, start), 500, record={"F": F}).trace[
        "F"
    ]
    limit = bounds.backtracking_proximal_gradient(L=F.L, R=np.linalg.norm(start - BEST))
    assert limit.check(gaps - F(BEST)) > 0.01
    assert f.calls["value"] <= 501 + np.ceil(np.log2(F.L))


def test_backtracking_leaves_a_region_where_f_is_undefined_and_gives_up_if_it_cannot():
    f = course.Formula(lambda x: np.sum(x - np.log(x)), grad=lambda x: 1 - 1 / x)
    method = lambda start: course.backtracking_proximal_gradient(f, course.L1(1), [start], step=100)
    assert course.run(method(5), 300).last == pytest.approx(0.5)
    broken = course.Formula(lambda x: np.nan, grad=lambda x: x)
    assert course.run(course.backtracking_proximal_gradient(broken, ORTHANT, [1]), 9).status == "diverged"


def test_gradient_mapping_is_the_gradient_inside_and_zero_at_the_minimizer():
    np.testing.assert_allclose(course.gradient_mapping(F, ORTHANT, np.ones(5), step=1e-3), F.grad(np.ones(5)))
    np.testing.assert_allclose(course.gradient_mapping(F, ORTHANT, BEST, step=0.3), 0, atol=1e-12)
    assert np.linalg.norm(F.grad(BEST)) > 1


@pytest.mark.parametrize("name", METHODS)
@pytest.mark.parametrize("start", [BEST, -np.ones(5, dtype=int)], ids=["optimum", "integers outside"])
def test_steps_past_convergence_stay_at_the_minimizer(name, start):
    result = course.run(METHODS[name][0](F, ORTHANT, start), 400)
    assert result.status == "budget"
    np.testing.assert_allclose(result.last, BEST, atol=1e-10)


@pytest.mark.parametrize("name", METHODS)
@dense_and_sparse
def test_on_a_device(device, name, form):
    method, syncs = METHODS[name]
    make = lambda put: method(course.LeastSquares(put(form(A)), put(b)), ORTHANT, put(np.ones(5)))
    assert_portable(make, syncs=syncs)
