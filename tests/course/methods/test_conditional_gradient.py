from types import SimpleNamespace

import numpy as np
import pytest
from PEPit import PEP
from PEPit.functions import ConvexIndicatorFunction, SmoothConvexFunction
from PEPit.primitive_steps import linear_optimization_step
from support.devices import assert_portable, dense_and_sparse
from support.worst_case import nth, solve, symbolic

import course
from course import bounds

RNG = np.random.default_rng(0)
A, b = RNG.normal(size=(30, 6)), RNG.normal(size=30)
SIMPLEX, CORNERS, CORNER = course.Simplex(), course.Hull(np.eye(6)), np.eye(6)[0]
TARGET = np.array([-0.1, 0.6, 0.5, 0.3, -0.4, 0])  # its projection lies on a face without the first corner
PULL = course.Shifted(course.Ridge(), TARGET)
BEST = SIMPLEX.project(TARGET)
METHODS = {
    "open loop": (lambda f, put: course.frank_wolfe(f, SIMPLEX, put(CORNER)), 0),
    "exact": (lambda f, put: course.exact_frank_wolfe(f, SIMPLEX, put(CORNER)), 3),
    "away": (lambda f, put: course.away_frank_wolfe(f, course.Hull(put(np.eye(6))), put(CORNER)), 5),
    "binary connect": (lambda f, put: course.binary_connect(f, course.Grid(2), put(TARGET), step=0.01), 0),
}


def test_worst_case_after_ten_steps_is_the_known_one():
    problem = PEP()
    f = problem.declare_function(SmoothConvexFunction, L=1)
    indicator = problem.declare_function(ConvexIndicatorFunction, D=1)
    best, x = (f + indicator).stationary_point(), problem.set_initial_point()
    indicator(x)
    C = SimpleNamespace(lmo=lambda d: linear_optimization_step(d, indicator)[0])
    problem.set_performance_metric(f(nth(course.frank_wolfe(symbolic(f), C, x), 10)) - f(best))
    worst = solve(problem)
    assert worst == pytest.approx(0.0782895, rel=1e-4)
    assert 0.4 < worst / bounds.frank_wolfe(L=1, D=1)(10) < 1


def test_exact_search_spreads_weight_evenly_one_vertex_a_step():
    path = course.iterates(course.exact_frank_wolfe(course.Ridge(), SIMPLEX, CORNER), 5)
    np.testing.assert_allclose(path, np.tri(6) / np.arange(1, 7)[:, None])


@pytest.mark.parametrize("method", [course.frank_wolfe, course.exact_frank_wolfe])
def test_the_gap_certifies_and_both_bounds_hold(method):
    record = {
        "error": lambda x: PULL(x) - PULL(BEST),
        "gap": lambda x: course.frank_wolfe_gap(PULL, SIMPLEX, x),
    }
    trace = course.run(method(PULL, SIMPLEX, CORNER), 100, record=record).trace
    assert trace["gap"][0] == pytest.approx(1.7)
    assert (trace["error"] <= trace["gap"] + 1e-15).all()
    assert bounds.frank_wolfe(L=1, D=SIMPLEX.diameter).check(trace["error"]) > 0.05
    assert bounds.frank_wolfe_gap(L=1, D=SIMPLEX.diameter).check(np.minimum.accumulate(trace["gap"])) > 0.05


def test_k_steps_give_rank_k_in_the_nuclear_ball_and_k_bits_in_a_box():
    f, zero = course.Shifted(course.Ridge(), A), np.zeros_like(A)
    path = course.iterates(course.exact_frank_wolfe(f, course.NuclearBall(20), zero), 4)
    assert np.linalg.matrix_rank(path).tolist() == [0, 1, 2, 3, 4]
    path = course.iterates(course.exact_frank_wolfe(f, course.Box(-3, 3), zero), 4)
    assert [course.bits_per_entry(x) for x in path] == [0, 1, 2, 3, 4]


def test_away_steps_drop_a_bad_vertex_and_converge_linearly():
    away = course.run(course.away_frank_wolfe(PULL, CORNERS, CORNER), 60, record={"f": lambda s: PULL(s.x)})
    plain = course.run(course.exact_frank_wolfe(PULL, SIMPLEX, CORNER), 60).last
    assert away.last.weights[0] == 0
    assert np.linalg.norm(away.last.x - BEST) < 1e-10 < 1e-3 < np.linalg.norm(plain - BEST)
    gaps = away.trace["f"] - PULL(BEST)
    limit = bounds.away_frank_wolfe(L=1, mu=1, D=2**0.5, width=2 / 6**0.5, gap0=gaps[0])
    assert limit.check(gaps) == pytest.approx(1)


def test_away_steps_keep_a_convex_combination_on_any_polytope():
    hull, f = course.Hull(A), course.Shifted(course.Ridge(), 3 * np.ones(6))
    record = {"weights": lambda s: s.weights, "f": lambda s: f(s.x)}
    result = course.run(course.away_frank_wolfe(f, hull, np.full(30, 1 / 30)), 400, record=record)
    assert (result.trace["weights"] >= 0).all()
    assert (np.diff(result.trace["f"]) <= 1e-12).all()
    np.testing.assert_allclose(result.trace["weights"].sum(axis=1), 1)
    assert abs(course.frank_wolfe_gap(f, hull, result.last.x)) < 1e-10


@pytest.mark.parametrize("scale", [1, 30])
def test_segment_search_finds_the_minimizer_of_a_steep_function(scale):
    f = course.Formula(None, grad=lambda x: np.exp(scale * x) - 2)
    step = course.segment_step(f, np.zeros(1), np.ones(1), -1.0)
    assert step == pytest.approx(np.log(2) / scale, rel=1e-6)


def test_segment_search_survives_an_infinite_slope_at_the_end():
    f = course.Formula(None, grad=lambda x: 1 + np.log(x))
    last = course.run(course.exact_frank_wolfe(f, SIMPLEX, [0.9, 0.1]), 1).last
    np.testing.assert_allclose(last, 0.5, atol=1e-7)


def test_segment_search_is_clipped_and_costs_two_gradients_on_a_quadratic():
    f, one = course.Counted(course.Quadratic([[1.0]], [3.0])), np.ones(1)
    assert course.segment_step(f, 0 * one, 4 * one, -12) == pytest.approx(0.75)
    assert f.calls["grad"] == 2
    assert (course.segment_step(f, 0 * one, one, -3), course.segment_step(f, 0 * one, -one, 3)) == (1, 0)


def test_a_start_at_the_optimum_or_a_zero_gradient_is_kept():
    np.testing.assert_allclose(
        course.run(course.exact_frank_wolfe(PULL, SIMPLEX, BEST), 20).last, BEST, atol=1e-12
    )
    assert not course.run(course.exact_frank_wolfe(course.Ridge(), course.Ball(), [0, 0]), 5).last.any()
    at_corner = course.away_frank_wolfe(course.Shifted(course.Ridge(), CORNER), CORNERS, CORNER.astype(int))
    assert course.run(at_corner, 5).status == "converged"


def test_binary_connect_adds_up_gradients_taken_on_the_grid():
    method = course.binary_connect(course.Quadratic([[1.0]], [0.5]), course.Grid(1), [0.375], step=0.5)
    assert course.iterates(method, 4)[:, :, 0].tolist() == [
        [1, 0.375],
        [1, 0.125],
        [-1, -0.125],
        [1, 0.625],
        [1, 0.375],
    ]


@pytest.mark.parametrize("weights", [[1, 0], [2, -1, 0, 0, 0, 0], [1, 1, 0, 0, 0, 0]])
def test_weights_that_are_no_mixture_are_refused(weights):
    with pytest.raises(ValueError, match="weights"):
        course.run(course.away_frank_wolfe(PULL, CORNERS, weights), 5)


@pytest.mark.parametrize("name", METHODS)
@dense_and_sparse
def test_on_a_device(device, name, form):
    method, syncs = METHODS[name]
    assert_portable(lambda put: method(course.LeastSquares(put(form(A)), put(b)), put), syncs=syncs, steps=5)
