import numpy as np
import pytest
import scipy.special
import scipy.stats

import course

RNG = np.random.default_rng(0)
Z = RNG.normal(size=(4, 5)) * 3


@pytest.mark.parametrize("name", ["logsumexp", "softmax", "log_softmax"])
@pytest.mark.parametrize("axis", [-1, 0, None])
@pytest.mark.parametrize("scale", [1, 1e4])
def test_softmax_and_its_logarithms_agree_with_scipy(name, axis, scale):
    expected = getattr(scipy.special, name)(scale * Z, axis=axis)
    np.testing.assert_allclose(getattr(course, name)(scale * Z, axis), expected, atol=1e-14)


def test_entropies_agree_with_scipy():
    p, q = course.softmax(Z), course.softmax(Z[::-1])
    np.testing.assert_allclose(course.entropy(p), scipy.stats.entropy(p, axis=-1))
    np.testing.assert_allclose(course.kl_divergence(p, q), scipy.stats.entropy(p, q, axis=-1))
    np.testing.assert_allclose(course.cross_entropy(p, q), course.entropy(p) + course.kl_divergence(p, q))


def test_zero_probabilities():
    assert str(course.entropy([1, 0])) == "0.0"
    assert course.kl_divergence([1, 0], [0.5, 0.5]) == pytest.approx(np.log(2))
    assert course.kl_divergence([0.5, 0.5], [1, 0]) == np.inf
    assert course.softmax([0, -np.inf]).tolist() == [1, 0]


def test_one_hot():
    assert course.one_hot([2, 0], 3).tolist() == [[0, 0, 1], [1, 0, 0]]
    assert course.one_hot(1, 2).tolist() == [0, 1]


def test_on_a_device(device):
    def measures(z):
        p = course.softmax(z)
        return course.logsumexp(z), course.log_softmax(z), course.entropy(p), course.kl_divergence(p, p[::-1])

    for got, want in zip(measures(course.to_device(Z.astype(np.float32))), measures(Z), strict=True):
        assert got.dtype == np.float32
        np.testing.assert_allclose(course.to_host(got), want, atol=1e-4)
