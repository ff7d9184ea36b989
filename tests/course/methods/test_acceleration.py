from math import sqrt

import numpy as np
import pytest
from PEPit import PEP
from PEPit.functions import ConvexFunction, SmoothConvexFunction
from support.devices import assert_portable, dense_and_sparse
from support.worst_case import nth, solve, symbolic, worst_gap

import course
from course import bounds

RNG = np.random.default_rng(0)
A, b = RNG.normal(size=(30, 5)), RNG.normal(size=30)
BEST, ZERO = np.linalg.lstsq(A, b)[0], course.L1(0)
L, MU = course.LeastSquares(A, b).L, course.LeastSquares(A, b).mu
METHODS = {
    "nesterov": (lambda f, x: course.nesterov(f, x, step=1 / L), 0),
    "strongly convex": (lambda f, x: course.nesterov_strongly_convex(f, x, step=1 / L, mu=MU), 0),
    "fista": (lambda f, x: course.fista(f, ZERO, x, step=1 / L), 0),
    "backtracking": (lambda f, x: course.backtracking_fista(f, ZERO, x), 3),
    "restarting": (lambda f, x: course.restarting_fista(f, ZERO, x, step=1 / L), 1),
    "restarted": (
        lambda f, x: course.restarted(lambda x: course.fista(f, ZERO, x, step=1 / L), x, period=4),
        1,
    ),
}


def gaps(method, f, least, steps):
    return course.run(method, steps, record={"gap": lambda x: f(x) - least}).trace["gap"]


@pytest.mark.parametrize("k", [1, 5])
def test_nesterov_has_the_worst_case_of_taylor_hendrickx_and_glineur(k):
    worst = worst_gap(lambda f, x: course.nesterov(f, x, step=0.5), k, SmoothConvexFunction, L=2)
    assert worst == pytest.approx(2 * 2 / (k**2 + 5 * k + 6), rel=1e-4)
    # The theorem divides by (k + 1)² where the true worst case divides by (k + 2)(k + 3).
    assert worst / bounds.nesterov(L=2, R=1)(k) == pytest.approx((k + 1) ** 2 / (k + 2) / (k + 3), rel=1e-4)


def test_worst_case_of_fista_is_just_under_its_bound():
    problem, k = PEP(), 6
    f, g = problem.declare_function(SmoothConvexFunction, L=2), problem.declare_function(ConvexFunction)
    best, x = (f + g).stationary_point(), problem.set_initial_point()
    problem.set_initial_condition((x - best) ** 2 <= 1)
    problem.set_performance_metric(
        (f + g)(nth(course.fista(symbolic(f), symbolic(g), x, step=0.5), k)) - (f + g)(best)
    )
    assert 0.65 < solve(problem) / bounds.fista(L=2, R=1)(k) <= 1


def test_fista_equals_its_form_as_a_mean_of_two_sequences():
    f, g = course.LeastSquares(A, b), course.L1(3)
    x, z, t = np.ones(5), np.ones(5), 1.0
    for got in course.iterates(course.fista(f, g, x, step=1 / L), 15):
        np.testing.assert_allclose(got, x, atol=1e-12)
        y = x + (z - x) / t
        new = g.prox(y - f.grad(y) / L, 1 / L)
        x, z, t = new, x + t * (new - x), np.roots([1, -1, -(t**2)]).max()


def test_constant_momentum_is_critically_damped_on_the_flattest_direction():
    k, root = np.arange(30), sqrt(1 / 50)
    path = course.iterates(
        course.nesterov_strongly_convex(course.Quadratic([[2.0]]), [1], step=0.01, mu=2), 29
    )
    np.testing.assert_allclose(path[:, 0], (1 + root * k) * (1 - root) ** k)


def test_nesterov_escapes_the_trap_in_which_heavy_ball_cycles():
    f = course.HeavyBallTrap()
    cycle = course.iterates(course.heavy_ball(f, [3.3], step=1 / 9, momentum=4 / 9), 300)[-3:, 0]
    np.testing.assert_allclose(np.sort(cycle), np.array([-2208, 792, 2592]) / 1225)
    start = np.array([3.3])
    trace = gaps(course.nesterov_strongly_convex(f, start, step=1 / 25, mu=1), f, 0, 60)
    assert bounds.nesterov_strongly_convex(L=25, mu=1, R=3.3, gap0=f(start)).check(trace) > 0.9
    for t in (-1.0, 1.5, 3.0):
        assert (f(np.array([t + 1e-6])) - f(np.array([t - 1e-6]))) / 2e-6 == pytest.approx(
            f.grad(np.array(t))
        )


def test_conjugate_gradient_attains_the_lower_bound_on_the_chain():
    f = course.Chain(21, L=3)
    zero = np.zeros(21)
    H = np.array([f.grad(e) - f.grad(zero) for e in np.eye(21)])
    assert 0.99 * 3 < np.linalg.eigvalsh(H)[-1] < 3
    np.testing.assert_allclose(f.grad(f.minimizer), 0, atol=1e-14)
    assert f(f.minimizer) == pytest.approx(f.minimum)
    floor = bounds.gradient_span_chain(L=3, d=21)
    best = gaps(course.conjugate_gradient(H, -f.grad(zero), zero), f, f.minimum, 10)
    np.testing.assert_allclose(best, floor(range(11)))
    assert floor.check(gaps(course.nesterov(f, zero, step=1 / 3), f, f.minimum, 20)) == pytest.approx(1)
    general = bounds.gradient_span(L=3, R=np.linalg.norm(f.minimizer))
    assert general.check(best[10:], k=[10]) > 0.9
    with pytest.raises(AssertionError, match=r"at k = 0 the value .* is below the bound"):
        general.check(best)  # each k has a hardest function of its own


def test_a_lower_bound_is_written_as_one():
    assert r"f^\star \ge 3LR^2" in bounds.gradient_span.inequality
    assert r"f^\star \le 2LR^2" in bounds.nesterov.inequality


def test_backtracking_keeps_the_first_step_that_passes():
    f, g, start = course.Quadratic(5 * np.eye(3), [1, 2, -9]), course.L1(1.5), np.ones(3)
    found = course.iterates(course.backtracking_fista(f, g, start, step=1, shrink=0.7), 10)
    np.testing.assert_allclose(found, course.iterates(course.fista(f, g, start, step=0.7**5), 10))


def test_backtracking_gives_up_when_no_step_passes():
    f = course.Formula(lambda x: np.nan, grad=lambda x: x)
    assert course.run(course.backtracking_fista(f, ZERO, [1.0]), 5).status == "diverged"


def test_restarts_chain_fresh_runs_and_pass_on_an_ending():
    f = course.LeastSquares(A, b)
    method = lambda x: course.nesterov(f, x, step=1 / L)
    path = course.iterates(course.restarted(method, np.ones(5), period=4), 8)
    np.testing.assert_array_equal(path[:5], course.iterates(method(np.ones(5)), 4))
    np.testing.assert_array_equal(path[4:], course.iterates(method(path[4]), 4))
    assert (
        course.run(course.restarted(lambda x: course.armijo_descent(f, x), BEST, period=3), 99).status
        == "converged"
    )


def test_restarts_turn_the_rate_linear():
    f, start = course.Quadratic(np.diag(np.geomspace(1, 400, 20))), np.ones(20)
    method = lambda x: course.fista(f, ZERO, x, step=1 / 400)
    plain, fixed = (
        gaps(method(start), f, 0, 600),
        gaps(course.restarted(method, start, period=108), f, 0, 600),
    )
    assert bounds.restarted(kappa=400, period=108, gap0=f(start)).check(fixed) == 1
    adaptive = gaps(course.restarting_fista(f, ZERO, start, step=1 / 400), f, 0, 600)
    np.testing.assert_array_equal(adaptive[:30], plain[:30])
    assert max(fixed[-1], adaptive[-1]) < 1e-4 * plain[-50:].max()
    assert adaptive[-1] < bounds.nesterov_strongly_convex(L=400, mu=1, R=sqrt(20), gap0=f(start))(600)


@pytest.mark.parametrize("name", METHODS)
@pytest.mark.parametrize("start", [BEST, np.ones(5, dtype=int)], ids=["optimum", "integers"])
def test_steps_past_convergence_stay_at_the_minimizer(name, start):
    result = course.run(METHODS[name][0](course.LeastSquares(A, b), start), 600)
    assert result.status == "budget"
    np.testing.assert_allclose(result.last, BEST, atol=1e-7)


def test_bad_input_is_refused_by_name():
    f = course.LeastSquares(A, b)
    with pytest.raises(ValueError, match="step must be a positive"):
        course.fista(f, ZERO, np.ones(5), step=-1)
    with pytest.raises(ValueError, match="x has shape"):
        course.nesterov(f, np.ones(4), step=1)
    with pytest.raises(ValueError, match="period must be a whole"):
        course.restarted(iter, np.ones(5), period=0)


@pytest.mark.parametrize("name", METHODS)
@dense_and_sparse
def test_on_a_device(device, name, form):
    method, syncs = METHODS[name]
    assert_portable(
        lambda put: method(course.LeastSquares(put(form(A)), put(b)), put(np.ones(5))), syncs=syncs
    )


@pytest.mark.parametrize("f", [course.Chain(4), course.HeavyBallTrap()])
def test_hard_functions_on_a_device(device, f):
    assert_portable(lambda put: ((x, f(x)) for x in course.nesterov(f, put(np.arange(4.0)), step=1 / f.L)))


def test_after_a_restart_the_iterates_are_those_of_a_fresh_fista():
    f, start = course.LeastSquares(np.diag([1.0, 0.2]), np.zeros(2)), np.ones(2)
    restarting = course.iterates(course.restarting_fista(f, ZERO, start, step=1), 40)
    plain = course.iterates(course.fista(f, ZERO, start, step=1), 40)
    restart = np.flatnonzero((restarting != plain).any(axis=1))[0] - 1
    fresh = course.iterates(course.fista(f, ZERO, restarting[restart], step=1), 8)
    np.testing.assert_allclose(restarting[restart : restart + 9], fresh, rtol=1e-12)
