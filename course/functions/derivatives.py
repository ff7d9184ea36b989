"""A function's derivatives, by autograd. `autodiff` imports this module on first use."""

import warnings
from collections.abc import Callable
from typing import Any

import autograd
import numpy as np

from course.core.arrays import Array, Scalar, on_gpu
from course.functions.traced import NotDifferentiable, Traced, unwrap

NAN_GRADIENT = (
    "autodiff found a NaN in the gradient where the value is finite. The usual causes are np.sqrt at 0, a branch of "
    "np.where that is NaN or infinite where it is not chosen, and np.exp overflowing (use np.logaddexp)"
)


def _one_number(value: Any) -> Scalar:
    if value is None:
        raise TypeError("the function given to autodiff returned None: it must return one number")
    if np.size(value) != 1:
        raise ValueError(
            f"the function given to autodiff must return one number, not an array of shape {np.shape(value)}: "
            "take its np.sum or np.mean"
        )
    return np.ravel(value)[0] if np.ndim(value) else value


def _on_cpu(x: Array) -> Array:
    if on_gpu(x):
        raise TypeError("autodiff works on the CPU only: bring x and your data there with course.to_host")
    return x


class Derivatives:
    """The derivatives of a function from an array to a number, each in the dtype of x."""

    def __init__(self, function: Callable[[Any], Scalar]) -> None:
        self.function = function

    def value(self, x: Array) -> Scalar:
        return _one_number(self.function(x))

    def value_and_grad(self, x: Array) -> tuple[Scalar, Array]:
        with np.errstate(all="ignore"):
            value, gradient = autograd.value_and_grad(self._traced)(_on_cpu(x))
        if np.isnan(gradient).any() and np.isfinite(value):
            warnings.warn(NAN_GRADIENT, RuntimeWarning, stacklevel=2)
        return value, np.array(gradient, dtype=x.dtype)

    def hessian_product(self, x: Array) -> Callable[[Array], Array]:
        # Adding 0·x keeps autograd from warning that a linear function's gradient is constant.
        product, _ = autograd.make_vjp(lambda u: autograd.grad(self._traced)(u) + 0 * u)(_on_cpu(x))
        return lambda v: np.asarray(product(np.asarray(v, dtype=x.dtype)), dtype=x.dtype)

    def _traced(self, box: Any) -> Any:
        try:
            value = _one_number(self.function(Traced(box)))
        except ValueError as error:
            if isinstance(error.__cause__, NotDifferentiable):  # NumPy hides it when assigning into an array
                raise error.__cause__.with_traceback(error.__traceback__) from None
            raise
        # A branch such as `return np.inf` does not depend on x, and has the gradient zero.
        return unwrap(value) if isinstance(value, Traced) else unwrap(value) + 0 * box.sum()
