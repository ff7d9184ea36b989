"""Oracles made from your own functions: with derivatives that you write, or with those that autograd finds."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import numpy as np

from course.core.arguments import Finite, NonNegative, as_floats, checked, converts_arrays
from course.core.arguments.interfaces import NotOffered
from course.core.arithmetic import Oracle
from course.core.arrays import Array, Scalar


class _WithStatedConstants(Oracle):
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
    def call(x: Any, *others: Any) -> Any:
        x = x if isinstance(x, float) else as_floats("x", x)
        answer = function(x, *others)
        if type(answer) is not np.ndarray and not isinstance(answer, float):
            answer = as_floats(f"the answer of {name}", answer)
        if not shaped_like_x or not hasattr(x, "shape") or getattr(answer, "shape", ()) == x.shape:
            return answer
        if np.size(answer) == 1 == x.size:
            return np.reshape(answer, x.shape)
        raise ValueError(f"{name}(x) has shape {np.shape(answer)}, but x has shape {x.shape}")

    return call


@converts_arrays
class Formula(_WithStatedConstants):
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
        return self.value(x)


class Differentiated(_WithStatedConstants):
    """A plain NumPy function with its derivatives, as `autodiff` makes."""

    def __init__(self, function: Callable[[Array], Scalar], L: float | None, mu: float | None) -> None:
        from course.functions import derivatives  # which loads autograd

        super().__init__(L, mu)
        self.function, self.__name__ = function, getattr(function, "__name__", "autodiff")
        self._derivatives = derivatives.Derivatives(function)

    def __repr__(self) -> str:
        return f"autodiff({self.__name__})"

    def __call__(self, x: Array) -> Scalar:
        return self._derivatives.value(as_floats("x", x))

    def value_and_grad(self, x: Array) -> tuple[Scalar, Array]:
        """The value and the gradient at x, for the cost of the gradient alone."""
        return self._derivatives.value_and_grad(as_floats("x", x))

    def grad(self, x: Array) -> Array:
        """The gradient at x. At a kink of abs, max, clip or a norm, it uses a subgradient of that function."""
        return self.value_and_grad(x)[1]

    subgrad = grad

    def hessian_product(self, x: Array) -> Callable[[Array], Array]:
        """The map v ↦ ∇²f(x)v. A product costs about two gradients, and never forms the Hessian."""
        return self._derivatives.hessian_product(as_floats("x", x))

    def hess(self, x: Array) -> Array:
        """The Hessian with respect to x.ravel(), at the cost of one product for each entry of x."""
        x = as_floats("x", x)
        product = self.hessian_product(x)
        H = np.stack([product(axis.reshape(x.shape)).ravel() for axis in np.eye(x.size, dtype=x.dtype)])
        return (H + H.T) / 2


@checked
def autodiff(
    function: Callable[[Array], Scalar], *, L: NonNegative | None = None, mu: Finite | None = None
) -> Differentiated:
    """Turn a plain NumPy function into an oracle with exact derivatives, by automatic differentiation.

    The oracle has `grad`, `hess`, `hessian_product`, `value_and_grad` and `subgrad`. The library autograd works them
    out, on the CPU, by following x through the function. So the function must not assign into an array, or turn x
    into a Python number or a DataFrame; if it does, the error says what to write instead.

    Homeworks that ask you for a derivative do not allow it in an answer.

    Args:
        function: takes one array x, of any shape, and returns one number. It may use your data, as arrays or as
            sparse matrices, and the functions in `course`.
        L: a Lipschitz constant of the gradient, if you know one.
        mu: a strong convexity constant, if you know one; 0 states that the function is convex.

    Example:
        >>> f = course.autodiff(lambda x: np.sum(np.exp(x) - 2 * x))
        >>> f.grad([0, 1]).round(3)
        array([-1.   ,  0.718])
        >>> course.run(course.newton(f, [0, 1]), 20).last.round(3)
        array([0.693, 0.693])
    """
    return Differentiated(function, L, mu)
