from itertools import islice
from typing import NamedTuple

import numpy as np
import pytest
from support.devices import assert_portable

import course

PATH = np.random.default_rng(0).normal(size=(9, 3))


class Two(NamedTuple):
    first: np.ndarray
    layers: list


@pytest.mark.parametrize("weight", [lambda k: 1, lambda k: k + 1, lambda k: 1 / np.sqrt(k + 1)])
def test_entry_k_is_the_weighted_mean_of_iterates_0_to_k(weight):
    for k, mean in enumerate(course.averaged(iter(PATH), weight)):
        weights = [weight(j) for j in range(k + 1)]
        np.testing.assert_allclose(mean, np.average(PATH[: k + 1], axis=0, weights=weights))
    assert k == 8


def test_zero_weights_put_off_the_mean():
    means = list(course.averaged(iter(PATH), lambda k: k >= 4))
    np.testing.assert_array_equal(means[:5], PATH[:5])
    np.testing.assert_allclose(means[-1], PATH[4:].mean(axis=0))


def test_exponential_weights():
    *_, last = course.exponentially_averaged(iter(PATH), decay=0.8)
    weights = 0.8 ** np.arange(8, -1, -1) * np.r_[1, np.full(8, 0.2)]
    np.testing.assert_allclose(last, weights @ PATH)


def test_tuples_keep_their_form():
    *_, last = course.averaged(Two(x, [2 * x, x[:1]]) for x in PATH)
    np.testing.assert_allclose(last.first, PATH.mean(axis=0))
    assert type(last.layers) is list
    np.testing.assert_allclose(last.layers[0], 2 * last.first)


def test_bad_weights_are_named():
    with pytest.raises(ValueError, match=r"weight\(2\)"):
        list(course.averaged(iter(PATH), lambda k: 1 - k))
    with pytest.raises(ValueError, match="decay"):
        course.exponentially_averaged(iter(PATH), decay=1)


def test_on_a_device(device):
    assert_portable(lambda put: course.averaged(iter(put(PATH)), lambda k: np.sqrt(k + 1)))
    assert_portable(lambda put: course.exponentially_averaged(iter(put(PATH)), decay=np.float64(0.9)))


@pytest.mark.parametrize(("length", "kept"), [(7, [0, 3, 6]), (8, [0, 3, 6, 7])])
def test_every_keeps_the_last_iterate_and_the_status(length, kept):
    def method():
        yield from range(length)
        return course.Status.CONVERGED

    assert list(islice(course.every(3, method()), 10)) == kept
    assert course.run(course.every(3, method()), 10).status == "converged"
