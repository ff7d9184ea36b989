from itertools import accumulate

import cvxpy as cp
import numpy as np
import pytest
import scipy.optimize
import scipy.sparse
from support.devices import assert_portable, dense_and_sparse

import course
from course import bounds

RNG = np.random.default_rng(0)
A = RNG.normal(size=(60, 4))
b = A @ np.arange(4.0) + RNG.standard_cauchy(60)
LABELS = np.where(A[:, 0] + A[:, 1] * np.repeat([2, 0, -3], 20) + RNG.normal(size=60) > 0, 1.0, -1.0)
METHODS = [course.nesterov_smoothing, course.shrinking_smoothing]


def minimize(objective):
    x = cp.Variable(4)
    problem = cp.Problem(cp.Minimize(objective(x)))
    problem.solve(solver="CLARABEL")
    assert problem.status == "optimal"
    return x.value, problem.value


def worst_group(put=np.asarray, form=np.asarray):
    groups = np.split(np.arange(60), 3)
    G = max(np.linalg.norm(A[rows], 2) for rows in groups) / np.sqrt(20)
    return course.WorstGroup([course.Logistic(put(form(A[rows])), put(LABELS[rows])) for rows in groups], G)


def test_bounds_hold_on_absolute_deviations():
    f = course.AbsoluteDeviations(A, b)
    best, least = minimize(lambda x: cp.norm1(A @ x - b) / 60)
    R, record = np.linalg.norm(best), {"gap": lambda x: f(x) - least}
    assert f.a == pytest.approx(np.linalg.norm(A, 2) / np.sqrt(60))
    for T in (1, 10, 200):
        width = 2 * f.a * R / (T + 1)
        gaps = course.run(course.nesterov_smoothing(f, np.zeros(4), width=width), T, record=record).trace[
            "gap"
        ]
        fixed = bounds.nesterov_smoothing(a=f.a, D=f.D, R=R, width=width)
        fixed.check(gaps)
        assert fixed(T) == pytest.approx(width) == bounds.smoothing_tuned(a=f.a, D=f.D, R=R)(T)
    gaps = course.run(course.shrinking_smoothing(f, np.zeros(4), width=5), 2000, record=record).trace["gap"]
    assert bounds.shrinking_smoothing(a=f.a, D=f.D, R=R, width=5).check(gaps) > 0.1
    assert gaps[-1] < 1e-4


def test_a_fixed_width_converges_to_the_huber_fit():
    best, least = minimize(lambda x: cp.sum(cp.huber(A @ x - b, 0.7)) / (2 * 0.7 * 60))
    f = course.AbsoluteDeviations(A, b)
    last = course.run(course.nesterov_smoothing(f, [0, 0, 0, 0], width=0.7), 400).last
    np.testing.assert_allclose(last, best, atol=1e-4)
    assert f.smoothed(0.7)(last) == pytest.approx(least)


def test_steps_on_a_straight_slope_have_a_closed_form():
    f, k = course.AbsoluteDeviations([[2.0]], [1e6]), np.arange(1, 12)
    # Here a = 2, so a gradient step is half its width long.
    path = course.iterates(course.shrinking_smoothing(f, [0], width=3), 11)[1:, 0]
    np.testing.assert_allclose(path, 1.5 * (k + 1) / 2)
    # The guarantee needs t_k² − t_k = t_{k−1}², and then the proof's z_k has moved t_k² gradient steps.
    t = np.array(list(accumulate(k, lambda t, _: (1 + np.sqrt(1 + 4 * t**2)) / 2)))
    path = course.iterates(course.nesterov_smoothing(f, [0], width=3), 11)[:, 0]
    np.testing.assert_allclose(path[:-1] + t * np.diff(path), 1.5 * t**2)


@pytest.mark.parametrize("f", [course.AbsoluteDeviations(A, b), worst_group()], ids=["deviations", "groups"])
@pytest.mark.parametrize("width", [1e-6, 0.05, 3.0])
def test_a_smoothing_is_sandwiched_and_smooth(f, width):
    smooth, rng = f.smoothed(width), np.random.default_rng(1)
    for x, y in rng.normal(size=(20, 2, 4)) * np.geomspace(0.01, 100, 20)[:, None, None]:
        assert -1e-12 <= f(x) - smooth(x) <= width * f.D + 1e-12
        assert np.linalg.norm(smooth.grad(x) - smooth.grad(y)) <= smooth.L * np.linalg.norm(x - y)
        assert f(y) >= f(x) + f.subgrad(x) @ (y - x) - 1e-12
        assert scipy.optimize.check_grad(smooth, smooth.grad, x) < 1e-4
    assert f(x) - smooth(x) > 0.9 * width * f.D


def test_worst_group_reaches_the_minimax_loss():
    losses = lambda x: cp.logistic(-cp.multiply(LABELS, A @ x))
    _, least = minimize(lambda x: cp.maximum(*[cp.sum(losses(x)[i : i + 20]) / 20 for i in (0, 20, 40)]))
    f = worst_group()
    assert f(course.run(course.shrinking_smoothing(f, np.zeros(4), width=1), 600).last) == pytest.approx(
        least, abs=1e-3
    )


def test_bad_input_is_refused_by_name():
    f = course.LeastSquares(A, b)
    with pytest.raises(ValueError, match="width must be a positive"):
        course.nesterov_smoothing(worst_group(), np.zeros(4), width=0)
    with pytest.raises(ValueError, match="needs a bound G"):
        course.nesterov_smoothing(course.WorstGroup([f]), np.zeros(4), width=1)
    with pytest.raises(ValueError, match="losses must hold"):
        course.WorstGroup([f, course.LeastSquares(A[:, :2], b)])


@pytest.mark.parametrize("method", METHODS)
@dense_and_sparse
def test_on_a_device(device, method, form):
    start = np.ones(4)
    deviations = lambda put: course.AbsoluteDeviations(put(form(A)), put(b))
    assert_portable(lambda put: method(deviations(put), put(start), width=0.5), syncs=1 / 8)
    assert_portable(lambda put: method(worst_group(put, form), put(start), width=0.5), syncs=3 / 8)
