"""An oracle made from your own functions, with the derivatives that you write."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import numpy as np

from course.core.arguments import Finite, NonNegative, as_floats, checked, converts_arrays
from course.core.arguments.interfaces import NotOffered
from course.core.arithmetic import Oracle
from course.core.arrays import Array, Scalar


class WithStatedConstants(Oracle):
    """A function whose L and mu are known only if its author states them."""

    def __init__(self, L: float | None, mu: float | None) -> None:
        if L is not None and mu is not None and mu > L:
            raise ValueError(f"mu must not exceed L, but mu is {mu} and L is {L}")
        self._L, self._mu = L, mu

    @property
    def L(self) -> float:
        """The Lipschitz constant of the gradient, if it was given."""
        if self._L is None:
            raise NotOffered(
                "L cannot be worked out from a plain function. Pass L=... if you know it, or use a method that "
                "finds its own step, such as lbfgs, armijo_descent or backtracking_fista"
            )
        return self._L

    @property
    def mu(self) -> float:
        """The strong convexity constant, if it was given."""
        if self._mu is None:
            raise NotOffered("mu cannot be worked out from a plain function. Pass mu=... if you know it")
        return self._mu


def _require_function(name: str, function: Any) -> None:
    if not callable(function):
        raise TypeError(f"{name} must be a function of x, but its type is {type(function).__name__}")


def _giving_arrays(name: str, function: Any, *, shaped_like_x: bool = True) -> Any:
    """The function, with its answers as arrays. One of another shape would broadcast, and spoil the iterates."""
    if function is None:
        return None
    _require_function(name, function)

    @wraps(function)
    def call(x: Any, *others: Any, **options: Any) -> Any:
        if (type(x) is not np.ndarray or x.dtype.kind != "f") and not isinstance(x, float):
            x = as_floats("x", x)
        answer = function(x, *others, **options)
        if type(answer) is type(x) is np.ndarray and answer.shape == x.shape:  # the usual case, kept quick
            return answer
        if type(answer) is not np.ndarray and not isinstance(answer, float):
            answer = as_floats(f"the answer of {name}", answer)
        if not shaped_like_x or not hasattr(x, "shape") or getattr(answer, "shape", ()) == x.shape:
            return answer
        if np.size(answer) == 1 == x.size:
            return np.reshape(answer, x.shape)
        raise ValueError(f"{name}(x) has shape {np.shape(answer)}, but x has shape {x.shape}")

    return call


@converts_arrays
class Formula(WithStatedConstants):
    """An oracle made of your own functions. Give the value, and whichever other parts your method calls.

    The parts may return lists, or another library's arrays, such as JAX's, which are converted to NumPy's.

    Args:
        value: the function of x to minimize.
        grad: the function that gives its gradient, in x's shape. `check_gradient` tests it.
        hess: the function that gives its Hessian, as a square matrix.
        subgrad: the function that gives one subgradient, in x's shape.
        prox: the function `prox(v, step)` that gives the minimizer of step·f(x) + ‖x − v‖²/2.
        L: a Lipschitz constant of the gradient, if you know one.
        mu: a strong convexity constant, if you know one; 0 states that the function is convex.

    Example:
        >>> f = course.Formula(lambda x: x @ x, grad=lambda x: 2 * x, L=2)
        >>> course.run(course.gradient_descent(f, [3, 4], step=1 / f.L), 1).last
        array([0., 0.])
    """

    @checked
    def __init__(
        self,
        value: Any,
        grad: Callable[[Array], Array] | None = None,
        hess: Callable[[Array], Array] | None = None,
        subgrad: Callable[[Array], Array] | None = None,
        *,
        prox: Callable[[Array, float], Array] | None = None,
        L: NonNegative | None = None,
        mu: Finite | None = None,
    ) -> None:
        super().__init__(L, mu)
        if value is not None:  # a method that asks only for gradients needs no value
            _require_function("value", value)
        self.value, self.hess = value, _giving_arrays("hess", hess, shaped_like_x=False)
        self.grad, self.subgrad = _giving_arrays("grad", grad), _giving_arrays("subgrad", subgrad)
        self.prox = _giving_arrays("prox", prox)

    def __call__(self, x: Array) -> Scalar:
        if self.value is None:
            raise TypeError("this Formula was given no value, and something has asked for one")
        return self.value(x)
