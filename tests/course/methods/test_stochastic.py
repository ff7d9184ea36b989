from math import sqrt
from types import SimpleNamespace

import numpy as np
import pytest
import scipy.sparse
from support.devices import assert_portable
from support.finite_sums import BEST, LOGISTIC, X, Y, mean_trace

import course
from course import bounds

METHODS = [course.sgd, course.sgd_momentum, course.adagrad, course.adam]


def noisy(grad, scale, seed=0):
    """Every coordinate is an independent run of a problem in one variable, with noise ±scale."""
    rng = np.random.default_rng(seed)
    return SimpleNamespace(grad=lambda x: grad(x) + scale * rng.choice([-1.0, 1.0], x.shape))


def scripted(gradients):
    stream = iter(gradients)
    return SimpleNamespace(grad=lambda x: next(stream))


def test_sgd_with_step_one_over_k_is_the_running_mean():
    samples = np.random.default_rng(0).normal(size=9)
    stream = iter(samples)
    f = SimpleNamespace(grad=lambda x: x - next(stream))
    path = course.iterates(course.sgd(f, [7], step=lambda k: 1 / (k + 1)), 9)
    np.testing.assert_allclose(path[1:, 0], np.cumsum(samples) / np.arange(1, 10))


def test_a_constant_step_leaves_the_floor_that_theory_gives():
    method = course.sgd(noisy(lambda x: x, 2), np.full(20_000, 3), step=0.25)
    distances = course.run(method, 40, record={"d": lambda x: np.mean(x**2)}).trace["d"]
    bound = bounds.sgd_constant_step(R=3, mu=1, L_max=1, variance=4, step=0.25)
    bound.check(distances)
    assert distances[-1] == pytest.approx(0.25 * 4 / (2 - 0.25), rel=0.03)
    assert bound(1000) == pytest.approx(2)
    with pytest.raises(ValueError, match="step must be at most"):
        bounds.sgd_constant_step(R=3, mu=1, L_max=1, variance=4, step=0.6)(1)


def test_a_decaying_step_removes_the_floor():
    method = course.sgd(noisy(lambda x: x, 2), np.ones(5000), step=lambda k: 2 / (k + 4))
    distances = course.run(method, 200, record={"d": lambda x: np.mean(x**2)}).trace["d"]
    bound = bounds.sgd_decaying_step(R=1, mu=1, L_max=1, variance=4)
    bound.check(distances)
    assert distances[-1] / bound(200) == pytest.approx(1 / 6, rel=0.1)


def test_the_averaged_bound_is_nearly_attained_when_noise_hides_the_slope():
    T, slope = 100, 0.1
    M, step = sqrt(1 + slope**2), 1 / sqrt((1 + slope**2) * T)
    method = course.averaged(course.sgd(noisy(lambda x: slope * np.sign(x), 1), np.ones(5000), step=step))
    gaps = course.run(method, T - 1, record={"gap": lambda x: slope * abs(x).mean()}).trace["gap"]
    any_step, tuned = bounds.sgd_averaged_any_step(R=1, M=M, step=step), bounds.sgd_averaged(R=1, M=M)
    any_step.check(gaps)
    assert tuned.check(gaps[-1:], k=[T - 1]) > 0.5
    assert tuned(T - 1) == pytest.approx(any_step(T - 1))


def test_the_floor_bound_holds_on_a_finite_sum():
    f, step = LOGISTIC, 1 / (2 * LOGISTIC.L_max)
    method = lambda rng: course.sgd(course.Minibatch(f, 1, rng), BEST + 1, step=step)
    distances = mean_trace(method, 60, lambda x: np.sum((x - BEST) ** 2), seeds=40)
    variance = course.gradient_variance(f, BEST)
    bounds.sgd_constant_step(R=sqrt(3), mu=f.mu, L_max=f.L_max, variance=variance, step=step).check(distances)


def test_momentum_is_the_heavy_ball():
    path = course.iterates(course.sgd_momentum(LOGISTIC, np.ones(3), step=0.3, momentum=0.6), 8)
    for before, x, after in zip([path[0], *path], path, path[1:], strict=False):
        np.testing.assert_allclose(after, x - 0.3 * LOGISTIC.grad(x) + 0.6 * (x - before))


def test_adagrad_divides_by_the_root_of_all_squares_so_far():
    path = course.iterates(course.adagrad(scripted(np.array([[3, 0], [4, -2], [12, 0]])), [0, 0], step=2), 3)
    np.testing.assert_allclose(-np.diff(path, axis=0), [[2, 0], [8 / 5, -2], [24 / 13, 0]])


def test_adagrad_obeys_its_bound_whatever_the_scales():
    scales = np.array([1e-3, 1.0, 1e3])
    path = course.iterates(
        course.adagrad(noisy(lambda x: scales * np.sign(x), scales), np.ones((500, 3)), step=0.5), 99
    )
    means = np.cumsum(path, axis=0) / np.arange(1, 101)[:, None, None]
    bound = bounds.adagrad(D=abs(path).max(), M1=sqrt(2) * scales.sum(), step=0.5)
    assert bound.check((abs(means) @ scales).mean(axis=1)) > 0.3
    assert np.ptp(abs(means[-1]).mean(axis=0)) < 0.02


def test_adam_divides_weighted_means_of_the_gradients():
    gradients = np.random.default_rng(0).normal(size=(7, 2))
    method = course.adam(scripted(gradients), [0, 0], step=lambda k: 1 + k, beta1=0.6, beta2=0.8, eps=0.1)
    for k, move in enumerate(np.diff(course.iterates(method, 7), axis=0)):
        mean = lambda values, beta, k=k: np.average(values[k::-1], axis=0, weights=beta ** np.arange(k + 1))
        np.testing.assert_allclose(
            -move, (1 + k) * mean(gradients, 0.6) / (np.sqrt(mean(gradients**2, 0.8)) + 0.1)
        )


def test_adam_can_walk_uphill_where_sgd_does_not():
    slopes = np.tile([3.0, -1.0, -1.0], 100)
    assert course.run(course.adam(scripted(slopes), [0], step=0.1, beta1=0, beta2=0.1), 300).last > 1
    assert course.run(course.sgd(scripted(slopes), [0], step=0.1), 300).last < -1


@pytest.mark.parametrize("method", METHODS)
def test_a_zero_gradient_moves_nothing(method):
    assert course.run(method(course.Quadratic(np.eye(2)), [0, 0], step=1), 5).last.tolist() == [0, 0]


@pytest.mark.parametrize("method", METHODS)
def test_bad_input_is_refused_by_name(method):
    oracle = course.Minibatch(LOGISTIC, 2, np.random.default_rng(0))
    with pytest.raises(ValueError, match="step must"):
        method(oracle, np.zeros(3), step=-1)
    with pytest.raises(ValueError, match="x has shape"):
        method(oracle, np.zeros(4), step=1)


def test_a_schedule_that_turns_negative_is_refused():
    with pytest.raises(ValueError, match=r"step\(2\) must"):
        course.run(course.sgd(LOGISTIC, np.zeros(3), step=lambda k: 1 - k), 5)


def test_cosine_decay_ends_at_zero_and_stays():
    np.testing.assert_allclose(list(map(course.cosine_decay(4, 3), range(5))), [4, 3, 1, 0, 0], atol=1e-15)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    ("oracle", "form", "syncs"),
    [(course.Reshuffled, np.asarray, 0), (course.Minibatch, scipy.sparse.csr_array, 1)],
)
def test_on_a_device(device, method, oracle, form, syncs):
    def make(put):
        f = oracle(course.Logistic(put(form(X)), put(Y)), 5, np.random.default_rng(0))
        return method(
            f, put(np.ones(3)), step=0.1 if method is course.adagrad else lambda k: 1 / np.sqrt(k + 9)
        )

    assert_portable(make, syncs=syncs)
