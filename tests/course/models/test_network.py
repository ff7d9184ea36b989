import numpy as np
import pytest
from numpy.random import default_rng
from scipy.optimize import approx_fprime
from scipy.special import log_softmax
from support.devices import assert_portable

import course

WIDTHS, RNG = (4, 6, 5, 3), default_rng(0)
WEIGHTS = RNG.normal(size=83)
NET, X, Y = course.Network(WEIGHTS, WIDTHS), RNG.random((8, 4)), RNG.integers(3, size=8)
LOSSES = {
    "plain": lambda X, y: course.NetworkLoss(WIDTHS, X, y, 0.1),
    "adversarial": lambda X, y: course.AdversarialLoss(WIDTHS, X, y, 0.1, radius=0.05),
    "noisy": lambda X, y: course.NoisyLoss(WIDTHS, X, y, 0.1, sigma=0.3, rng=default_rng(0)),
}


def test_outputs_match_their_definitions():
    (W1, b1), (W2, b2), (W3, b3) = NET.layers
    logits = np.maximum(np.maximum(X @ W1 + b1, 0) @ W2 + b2, 0) @ W3 + b3
    np.testing.assert_allclose(NET.logits(X), logits)
    np.testing.assert_allclose(NET.losses(X, Y), -log_softmax(logits, axis=1)[range(8), Y])
    np.testing.assert_allclose(
        NET.margins(X, Y), [z[y] - np.delete(z, y).max() for z, y in zip(logits, Y, strict=True)]
    )
    assert NET.accuracy(X, Y) == np.mean(logits.argmax(axis=1) == Y)


@pytest.mark.parametrize("name", LOSSES)
def test_backpropagation_matches_finite_differences(name):
    fresh = lambda: LOSSES[name](X, Y)  # the same noise at every call
    np.testing.assert_allclose(fresh().grad(WEIGHTS), approx_fprime(WEIGHTS, lambda w: fresh()(w)), atol=1e-5)


def test_a_batch_gradient_is_that_of_the_loss_on_its_rows():
    expected = LOSSES["plain"](X[[1, 5]], Y[[1, 5]]).grad(WEIGHTS)
    np.testing.assert_allclose(LOSSES["plain"](X, Y).batch_grad(WEIGHTS, np.array([1, 5])), expected)


def test_noisy_inputs_have_the_stated_spread():
    f = LOSSES["noisy"](X, Y)
    assert np.std([f.inputs(NET, slice(None)) - X for _ in range(100)]) == pytest.approx(0.3, rel=0.05)


def test_input_gradients_match_finite_differences_for_one_input_or_many():
    slopes, mix = NET.input_grad(X, Y), np.array([1.0, -2.0, 0.5])
    np.testing.assert_allclose(
        slopes.ravel(), approx_fprime(X.ravel(), lambda x: NET.losses(x.reshape(8, 4), Y).sum()), atol=1e-5
    )
    np.testing.assert_allclose(NET.input_grad(X[2], int(Y[2])), slopes[2])
    np.testing.assert_allclose(
        NET.logit_grad(X, mix)[2], approx_fprime(X[2], lambda x: NET.logits(x) @ mix), atol=1e-5
    )


def test_huge_logits_neither_overflow_nor_hide_the_gradient():
    net = course.Network(np.array([50.0, -50.0, 0.0, 0.0]), (1, 2))
    assert net.losses(np.array([1000]), 1) == 1e5
    assert net.input_grad(np.array([1]), 0) == pytest.approx(-100 * np.exp(-100), abs=0)


def test_initial_weights_keep_a_signals_size():
    widths = (300, 300, 300, 300)
    signals = course.Network(course.initial_weights(widths, default_rng(0)), widths).forward(np.ones(300))
    assert 0.6 < np.mean(signals[2] ** 2) < 1.6


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: course.Network(WEIGHTS[1:], WIDTHS), "weights must"),
        (lambda: NET.logits(X.T), "X must have 4"),
        (lambda: NET.input_grad(X, Y[1:]), "y must be one label"),
        (lambda: NET.input_grad(X, 3), "y must hold"),
        (lambda: course.NetworkLoss(WIDTHS, X, Y - 1), "y must hold"),
        (lambda: course.NetworkLoss(WIDTHS, X * np.nan, Y), "X holds NaN"),
        (lambda: course.digit_network(radius=0.1, sigma=0.1), "not both"),
    ],
)
def test_bad_input_is_refused_by_name(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.parametrize("name", LOSSES)
def test_training_on_a_device(device, name):
    def make(put):
        oracle = course.Minibatch(LOSSES[name](put(X), put(Y)), 3, default_rng(0))
        return course.sgd(oracle, put(WEIGHTS), step=0.01)

    assert_portable(make, steps=3)
    train = lambda put: course.train_network(LOSSES[name](put(X), put(Y)), default_rng(0), epochs=2)
    np.testing.assert_allclose(train(course.to_device).logits(X), train(np.asarray).logits(X))


def test_the_digit_network_is_accurate_fragile_and_can_be_hardened():
    _, _, X, y = course.digit_split()
    plain, hardened = course.digit_network(), course.digit_network(radius=0.1)
    attacked = lambda net: net.accuracy(course.attack(net, X, y, radius=0.1), y)
    assert plain.accuracy(X, y) > 0.93
    assert attacked(plain) < 0.25
    assert attacked(hardened) > 0.65


def test_changing_one_digit_network_leaves_the_next_alone():
    course.digit_network().weights[:] = 0
    assert course.digit_network().weights.any()
