"""The one digit network that the lectures attack, defend and certify. It is trained when first asked for."""

from functools import cache

import numpy as np

from course import data
from course.core.arguments import NonNegative, checked
from course.data import Split
from course.models.network import Network
from course.models.training import AdversarialLoss, NetworkLoss, NoisyLoss, train_network

DIGIT_WIDTHS = (784, 64, 10)
TRAINING_IMAGES = 4000


def digit_split() -> Split:
    """The 4,000 images that the digit network learns from, and the 1,000 that it never sees.

    Example:
        >>> X, y, X_test, y_test = course.digit_split()
        >>> X.shape, X_test.shape
        ((4000, 784), (1000, 784))
    """
    X, y = data.digits()
    return Split(X[:TRAINING_IMAGES], y[:TRAINING_IMAGES], X[TRAINING_IMAGES:], y[TRAINING_IMAGES:])


@checked
def digit_network(*, radius: NonNegative = 0.0, sigma: NonNegative = 0.0, seed: int = 0) -> Network:
    """The 784-64-10 digit classifier: plain, or trained against attacks of ℓ∞ `radius`, or on noise `sigma`.

    Args:
        radius: the most that an attacker moves each pixel during training, or 0 for no attacker.
        sigma: the standard deviation of the noise on each pixel during training, or 0 for none.
        seed: the seed of the starting weights, the batches and the noise.
    """
    if radius and sigma:
        raise ValueError("give radius or sigma, not both")
    return Network(_trained_weights(radius, sigma, seed).copy(), DIGIT_WIDTHS)


@cache
def _trained_weights(radius: float, sigma: float, seed: int) -> np.ndarray:
    """Trained on the host in float64, so that every machine gets the same network but for rounding."""
    X, y, _, _ = digit_split()
    rng = np.random.default_rng(seed)
    f = NetworkLoss(DIGIT_WIDTHS, X, y, 1e-4)
    if radius:
        f = AdversarialLoss(f.widths, X, y, f.ridge, radius=radius)
    if sigma:
        f = NoisyLoss(f.widths, X, y, f.ridge, sigma=sigma, rng=rng)
    return train_network(f, rng).weights
