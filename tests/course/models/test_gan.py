import numpy as np
import pytest
import scipy.stats
from scipy.optimize import approx_fprime
from support.devices import assert_portable

import course
from course import bounds

RING = course.ring_mixture(500, np.random.default_rng(0))
SHIFTED = RING + np.array([1, -0.5])


def mean_gaps(gan, f, step, steps):
    method = course.descent_ascent(f, *gan.start, step=step, X=gan.X, Y=gan.Y)
    return course.run(course.averaged(method), steps, record={"gap": gan.gap}).trace["gap"]


def test_mean_matching_is_a_bilinear_game():
    gan, z = course.MeanMatchingGAN(SHIFTED, radius=2), course.Pair(np.array([0.3, 1]), np.array([-0.5, 0.2]))
    same = course.Bilinear(-np.eye(2), c=-SHIFTED.mean(axis=0))
    assert (gan(*z), gan.gap(z)) == pytest.approx((same(*z), same.gap(z, gan.X, gan.Y)))
    np.testing.assert_allclose(course.field(gan)(z), course.field(same)(z))


def test_only_the_average_matches_the_mean():
    gan = course.MeanMatchingGAN(SHIFTED, radius=2)
    gaps = mean_gaps(gan, gan, 0.05, 1000)
    assert bounds.descent_ascent_fixed_step(D=gan.D, G=gan.G, step=0.05).check(gaps) > 0.2
    last = course.run(course.descent_ascent(gan, *gan.start, step=0.05, X=gan.X, Y=gan.Y), 1000).last
    assert gaps[-1] < 0.1 < 0.5 < gan.gap(last)


def test_batches_are_unbiased_with_the_stated_variance_and_obey_their_bound():
    gan = course.MeanMatchingGAN(SHIFTED, radius=2, noise=1.5)
    sampled, x = gan.sampled(4, np.random.default_rng(1)), np.ones(2)
    errors = np.array([sampled.grad_y(x, x) - gan.grad_y(x, x) for _ in range(3000)])
    assert abs(errors.mean(axis=0)).max() < 0.08
    assert np.sum(errors**2, axis=1).mean() == pytest.approx(gan.sigma(4) ** 2, rel=0.08)
    gaps = np.mean([mean_gaps(gan, sampled, 0.05, 200) for _ in range(10)], axis=0)
    assert bounds.descent_ascent_stochastic(D=gan.D, G=gan.G, sigma=gan.sigma(4), step=0.05).check(gaps) > 0.1


def test_the_networks_gradients_on_a_fixed_batch():
    rng = np.random.default_rng(1)
    gan = course.NeuralGAN(RING, rng, hidden=(4, 3), batch=8)
    x, y = (rng.normal(size=shape) for shape in gan.shapes)

    def fixed(oracle, x, y):
        gan.rng = np.random.default_rng(2)
        return oracle(x, y)

    np.testing.assert_allclose(
        fixed(gan.grad_x, x, y), approx_fprime(x, lambda x: fixed(gan, x, y)), atol=1e-5
    )
    np.testing.assert_allclose(
        fixed(gan.grad_y, x, y), approx_fprime(y, lambda y: fixed(gan, x, y)), atol=1e-5
    )
    assert gan(x, 0 * y) == pytest.approx(-np.log(4))
    assert np.isfinite(gan(x, 1e3 * y))


def test_the_discriminator_learns_what_is_real_and_the_generator_to_imitate_it():
    blob = RING[::5]  # one mode: with several, whether all are found depends on the seed
    gan = course.NeuralGAN(blob, np.random.default_rng(0))
    fakes = lambda x: gan.sample(x, 500, np.random.default_rng(1))
    x, y = gan.start
    for _ in range(200):
        y = y + 0.05 * gan.grad_y(x, y)
    chance_real = lambda points: course.sigmoid(course.Network(y, gan.widths.y).logits(points)).mean()
    assert chance_real(blob) > 0.7 > 0.3 > chance_real(fakes(x))
    method = course.alternating_descent_ascent(gan, *gan.start, step=0.02)
    trained = course.run(course.exponentially_averaged(method, decay=0.995), 2000).last.x
    assert course.energy_distance(fakes(trained), blob) < 0.2 < 0.8 < course.energy_distance(fakes(x), blob)


def test_energy_distance_agrees_with_scipy_on_a_line():
    a, b = RING[:50, :1], SHIFTED[50:80, :1]
    assert course.energy_distance(a, b) == pytest.approx(scipy.stats.energy_distance(a[:, 0], b[:, 0]) ** 2)


def test_bad_data_is_named():
    with pytest.raises(ValueError, match="data must be a matrix"):
        course.NeuralGAN(RING[:, 0], np.random.default_rng(0))


def test_on_a_device(device):
    def linear(put):
        gan = course.MeanMatchingGAN(put(SHIFTED), radius=2)
        return course.descent_ascent(
            gan.sampled(4, np.random.default_rng(0)), *gan.start, step=0.3, X=gan.X, Y=gan.Y
        )

    def neural(put):
        gan = course.NeuralGAN(put(RING), np.random.default_rng(0), hidden=(4,), batch=8)
        return course.descent_ascent(gan, *gan.start, step=0.05)

    assert_portable(linear)
    assert_portable(neural)
