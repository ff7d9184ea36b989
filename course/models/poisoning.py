"""Data poisoning: choose training points so that the model fitted to them does badly."""

from collections import deque
from itertools import islice

import numpy as np

from course.core.arguments import checked, converts_arrays
from course.core.arithmetic import Oracle
from course.core.arrays import Array, Scalar
from course.core.linalg import dense
from course.functions.regression import Logistic, sigmoid
from course.methods.second_order import newton_cg, truncated_cg

MOST_NEWTON_STEPS = 200


def _fit(f: Logistic, w: Array) -> Array:
    return deque(islice(newton_cg(f, w), MOST_NEWTON_STEPS), maxlen=1)[0]


@converts_arrays
class Poisoning(Oracle):
    """Minus the `target` loss of the model fitted to `clean` and to extra rows P, as a function of P.

    Row j of P has the label `labels[j]`. Minimizing this over a set of plausible rows is the attack.

    Args:
        clean: the learner's `Logistic` loss on the honest data. It needs a positive ridge.
        target: the `Logistic` loss that the attacker wants to raise, as on held-out data.
        labels: the label of each poisoned row, −1 or +1.

    Example:
        >>> clean = course.Logistic([[1], [-1]], [1, -1], ridge=0.1)
        >>> attack = course.Poisoning(clean, target=clean, labels=[-1])
        >>> attack.clean_weights.round(2), attack.weights([[3]]).round(2)
        (array([1.63]), array([-0.17]))
    """

    @checked
    def __init__(self, clean: Logistic, target: Logistic, labels: Array) -> None:
        if clean.ridge == 0:
            raise ValueError("clean needs a positive ridge, so that the fitted weights exist and are unique")
        if target.point_shape != clean.point_shape:
            raise ValueError(f"target has {target.X.shape[1]} features, but clean has {clean.X.shape[1]}")
        if labels.ndim != 1 or not (abs(labels) == 1).all():
            raise ValueError("labels must be a vector of -1 and +1, one for each poisoned row")
        self.clean, self.target, self._X = clean, target, dense(clean.X)
        self.labels = np.asarray(labels, dtype=clean.y.dtype, like=clean.y)
        self.point_shape = (len(labels), *clean.point_shape)
        self.clean_weights = _fit(clean, np.zeros_like(self._X[0]))

    def training_loss(self, P: Array) -> Logistic:
        """What the learner minimizes once the rows P are added."""
        return Logistic(
            np.concatenate([self._X, P]), np.concatenate([self.clean.y, self.labels]), self.clean.ridge
        )

    def weights(self, P: Array) -> Array:
        """The learner's answer w(P), to rounding level."""
        return _fit(self.training_loss(P), self.clean_weights)

    def __call__(self, P: Array) -> Scalar:
        return -self.target(self.weights(P))

    def grad(self, P: Array) -> Array:
        """The hypergradient. Differentiating ∇f(w(P), P) = 0 gives dw/dP = −H⁻¹ ∂∇f/∂P."""
        f, w, y = self.training_loss(P), self.weights(P), self.labels
        accuracy = float(np.finfo(w.dtype).eps) ** 0.75
        v = truncated_cg(f.hessian_product(w), -self.target.grad(w), accuracy)  # H⁻¹∇target
        wrong = sigmoid(-y * (P @ w))
        return (np.outer(wrong * (1 - wrong) * (P @ v), w) - np.outer(y * wrong, v)) / len(f.y)
