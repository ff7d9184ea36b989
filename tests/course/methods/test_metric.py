from itertools import pairwise

import numpy as np
import pytest
from support.devices import assert_portable, dense_and_sparse

import course
from course import ScaledSign, TopK, bounds

RNG = np.random.default_rng(0)
A, b = RNG.normal(size=(30, 5)), RNG.normal(size=30)
F, BEST, START = course.LeastSquares(A, b), np.linalg.lstsq(A, b)[0], np.arange(5.0)
Q, GAP0 = A.T @ A, F(START) - F(BEST)
RECORD = {"gap": lambda x: F(x) - F(BEST)}
METHODS = {
    "euclidean": lambda f, x, put: course.steepest_descent(f, course.EuclideanNorm(), x, step=0.01),
    "max": lambda f, x, put: course.steepest_descent(f, course.MaxNorm(), x, step=0.003),
    "sum": lambda f, x, put: course.steepest_descent(f, course.SumNorm(), x, step=0.02),
    "quadratic": lambda f, x, put: course.steepest_descent(f, course.QuadraticNorm(put(Q)), x, step=0.2),
    "sign": lambda f, x, put: course.sign_descent(f, x, step=lambda k: 0.3 * 0.95**k),
    "top": lambda f, x, put: course.compressed_descent(f, TopK(2), x, step=0.01),
    "feedback": lambda f, x, put: (s.x for s in course.error_feedback(f, ScaledSign(), x, step=0.01)),
}


@pytest.mark.parametrize(
    ("norm", "mu"),
    [
        (course.EuclideanNorm(), F.mu),
        (course.MaxNorm(), F.mu),
        (course.SumNorm(), F.mu / 5),
        (course.QuadraticNorm(np.diag(Q.diagonal())), F.mu / Q.max()),
    ],
)
def test_each_step_gains_its_due_and_the_bounds_follow(norm, mu):
    L = norm.smoothness(Q)
    record = RECORD | {"slope": lambda x: norm.dual(F.grad(x)) ** 2}
    gaps, slopes = course.run(
        course.steepest_descent(F, norm, START, step=1 / L), 15, record=record
    ).trace.values()
    assert 1 - 1e-6 <= min(-np.diff(gaps) / (slopes[:-1] / (2 * L))) < 1.5
    bounds.steepest_descent_strongly_convex(L=L, mu=mu, gap0=GAP0).check(gaps)
    bounds.steepest_descent(L=L, R=np.sqrt(2 * GAP0 / mu)).check(gaps)
    smallest = np.minimum.accumulate(slopes)
    assert bounds.steepest_descent_nonconvex(L=L, gap0=GAP0).check(smallest, k=range(1, 17)) > 0.3


def test_the_hessians_own_norm_finishes_in_one_step():
    np.testing.assert_allclose(
        course.run(course.steepest_descent(F, course.QuadraticNorm(Q), START, step=1), 1).last, BEST
    )


def test_compressors_are_steepest_directions_in_disguise():
    for compress, norm, scale in [(TopK(1), course.SumNorm(), 1), (ScaledSign(), course.MaxNorm(), 5)]:
        compressed = course.compressed_descent(F, compress, START, step=1 / F.L)
        path = course.iterates(course.steepest_descent(F, norm, START, step=1 / (scale * F.L)), 10)
        np.testing.assert_allclose(course.iterates(compressed, 10), path)


def test_a_round_bowl_attains_the_bounds_at_first():
    f = course.Quadratic(np.eye(4))
    gaps = course.run(course.compressed_descent(f, TopK(1), [1, 1, 1, 1], step=1), 6, record={"f": f}).trace[
        "f"
    ]
    bound = bounds.compressed_descent(L=1, mu=1, delta=1 / 4, gap0=2)
    assert bound.check(gaps[1:], k=range(1, 7)) == pytest.approx(1)
    assert bounds.steepest_descent_strongly_convex(L=1, mu=1 / 4, gap0=2)(1) == gaps[1]
    assert bounds.steepest_descent(L=1, R=2)(0) == gaps[0]


def test_sign_descent_bounces_at_the_floor_of_its_bound():
    path = course.iterates(course.sign_descent(course.Quadratic([[3]]), [0.25], step=0.5), 20)
    np.testing.assert_array_equal(path[:, 0], 0.25 * (-1) ** np.arange(21))
    assert bounds.sign_descent(L=3, gap0=3 / 32, step=0.5).check(3 * abs(path[:, 0]), k=range(1, 22)) > 0.98


def test_error_feedback_sends_what_it_owes_and_loses_nothing():
    step = lambda k: 0.01 / (k + 1)
    path = course.iterates(course.error_feedback(F, TopK(2), START, step=step), 10)
    for k, ((x, error), (x_next, error_next)) in enumerate(pairwise(path)):
        np.testing.assert_allclose(x_next - error_next, x - error - step(k) * F.grad(x))
        np.testing.assert_allclose(x - x_next, TopK(2)(error + step(k) * F.grad(x)))


def test_noisy_signs_never_leave_a_line_but_feedback_reaches_the_minimizer():
    f = course.LeastSquares([[1.5, -0.5], [-0.5, 1.5]], [0, 0])
    noisy = lambda: course.Minibatch(f, 1, np.random.default_rng(0))
    stuck = (
        course.sign_descent(noisy(), [1, 1], step=0.05),
        course.compressed_descent(noisy(), ScaledSign(), [1, 1], step=0.05),
    )
    for method in stuck:
        np.testing.assert_allclose(course.iterates(method, 500).sum(axis=1), 2)
    assert (
        abs(course.run(course.error_feedback(noisy(), ScaledSign(), [1, 1], step=0.05), 500).last.x).max()
        < 1e-6
    )


def test_the_bounds_of_error_feedback():
    f, start = course.Huber(1.0), np.full(10, 30.0)
    record = {"error": lambda s: s.error @ s.error, "slope": lambda s: np.sum(f.grad(s.x) ** 2)}
    trace = course.run(course.error_feedback(f, TopK(2), start, step=0.02), 2000, record=record).trace
    constants, k = {"G": np.sqrt(10), "delta": 0.2, "step": 0.02}, np.arange(1, 2002)
    assert bounds.error_feedback_memory(**constants).check(trace["error"]) > 0.07
    assert (
        bounds.error_feedback(L=1, gap0=f(start), **constants).check(trace["slope"].cumsum() / k, k=k) > 0.45
    )


@pytest.mark.parametrize("name", METHODS)
@pytest.mark.parametrize("start", [BEST, np.ones(5, dtype=int)], ids=["optimum", "integers"])
def test_steps_past_convergence_stay_at_the_minimizer(name, start):
    np.testing.assert_allclose(course.run(METHODS[name](F, start, np.asarray), 500).last, BEST, atol=1e-6)


@pytest.mark.parametrize("name", METHODS)
@dense_and_sparse
def test_on_a_device(device, name, form):
    assert_portable(lambda put: METHODS[name](course.LeastSquares(put(form(A)), put(b)), put(START), put))


def test_matrix_steps_on_a_device(device):
    assert_portable(
        lambda put: course.steepest_descent(course.Huber(1), course.SpectralNorm(), put(A), step=0.01)
    )
