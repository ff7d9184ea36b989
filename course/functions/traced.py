"""The array that `autodiff` passes to a function in place of x. It hands each NumPy call on to autograd.

Autograd's own arrays follow only operators and a few `np.*` calls. Given to `np.dot` or `np.linalg.norm`, they fall
apart into one Python object an entry, which is thousands of times slower, or fail obscurely.
"""

import sys
from collections.abc import Callable, Iterator
from functools import cache, partial
from importlib import import_module
from typing import Any, NoReturn

import numpy as np

from course.core.arguments import as_array, as_floats

NO_ASSIGNMENT = "Build the array in one expression, with np.stack, np.concatenate or np.where"


@cache
def autograd() -> Any:
    """The library, loaded on first use. This module cannot wait too: the grader's sandbox hides course's files."""
    import autograd as library

    return library


class NotDifferentiable(TypeError):
    """The function did something that autograd cannot follow."""

    def __init__(self, action: str, advice: str) -> None:
        super().__init__(f"autodiff cannot follow {action}. {advice}")


class Traced(np.lib.mixins.NDArrayOperatorsMixin):
    """An array that depends on x. `autograd_box` records how."""

    __pandas_priority__ = 5000  # so that a Series leaves `y * x` to this class

    def __init__(self, autograd_box: Any, square: "Traced | None" = None) -> None:
        self.autograd_box, self._square = autograd_box, square

    def __array_ufunc__(self, ufunc: Any, method: str, *inputs: Any, out: Any = None, **options: Any) -> Any:
        if out and out[0].ndim:  # `total += ...` on a number only binds the name again
            raise NotDifferentiable("a change to an array in place, as by +=", "Write a = a + b for a += b")
        if method != "__call__" or options:
            raise NotDifferentiable(
                f"np.{ufunc.__name__}.{method} with these arguments", "Use a plain np.* call"
            )
        if self._square is not None and _squares(ufunc, inputs):
            return self._square
        if any(hasattr(operand, "tocsr") for operand in inputs):
            return _call(ufunc.__name__, partial(_with_sparse, ufunc), *inputs)
        if ufunc not in autograd().tracer.trace_primitives_map and "scipy.special" in sys.modules:
            import_module("autograd.scipy.special")  # slow to load, so only on demand
        return _call(ufunc.__name__, autograd().tracer.trace_primitives_map.get(ufunc), *inputs)

    def __array_function__(self, function: Any, types: Any, args: Any, kwargs: Any) -> Any:
        if function in REWRITTEN:
            return REWRITTEN[function](*args, **kwargs)
        library = autograd().numpy.linalg if "linalg" in function.__module__ else autograd().numpy
        return _call(function.__name__, getattr(library, function.__name__, None), *args, **kwargs)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        if name in ("item", "tolist"):
            self.__float__()
        # NumPy looks for a method `exp` on each entry of np.array([x[0], x[1]]).
        if name in ("clip", "copy", "dot") or isinstance(getattr(np, name, None), np.ufunc):
            return partial(getattr(np, name), self)
        attribute = getattr(self.autograd_box, name)
        return partial(_call, name, attribute) if callable(attribute) else wrap(attribute)

    def __array__(self, dtype: Any = None, copy: Any = None) -> np.ndarray:
        # A sparse matrix leaves `X @ x` to x only if x converts to one object with no shape.
        caller = sys._getframe(1)
        if (self.ndim == 0 and dtype is None) or caller.f_code.co_name == "_matmul_dispatch":
            holder = np.empty((), dtype=object)
            holder[()] = self
            return holder
        if caller.f_globals.get("__name__", "").startswith("pandas"):
            raise NotDifferentiable(
                "x into pandas", "Convert your table once, as in X = table.to_numpy(float)"
            )
        raise NotDifferentiable(
            "x into a plain array, as by X.dot(x), np.asarray(x), a[:] = x or most of SciPy",
            "Write X @ x for X.dot(x). Leave out np.asarray, as x is an array already. In place of SciPy's, course "
            f"has its own logsumexp and softmax. {NO_ASSIGNMENT}",
        )

    def __float__(self) -> NoReturn:
        raise NotDifferentiable(
            "x into a Python number, as by float(), math.exp or a[i] = ...",
            f"Leave out float(), and use np.exp for math.exp. {NO_ASSIGNMENT}",
        )

    def __setitem__(self, index: Any, value: Any) -> NoReturn:
        raise NotDifferentiable("an assignment into an array, as in a[i] = ...", NO_ASSIGNMENT)

    def __getitem__(self, index: Any) -> Any:
        return wrap(self.autograd_box[as_array("index", index) if hasattr(index, "to_numpy") else index])

    def __len__(self) -> int:
        return len(self.autograd_box)

    def __iter__(self) -> Iterator[Any]:
        return (self[i] for i in range(len(self)))

    def __bool__(self) -> bool:
        return bool(self.autograd_box)

    def __format__(self, spec: str) -> str:
        return format(autograd().tracer.getval(self.autograd_box), spec)

    def __repr__(self) -> str:
        return f"Traced({autograd().tracer.getval(self.autograd_box)})"


def wrap(result: Any) -> Any:
    """What autograd returned, as the function should see it."""
    tracer = autograd().tracer
    if not tracer.isbox(result):
        return result
    if isinstance(plain := tracer.getval(result), tuple | list):  # as from np.linalg.eigh or np.split
        return getattr(plain, "_make", type(plain))(wrap(result[i]) for i in range(len(plain)))
    return Traced(result)


def unwrap(value: Any) -> Any:
    """An argument as autograd takes it."""
    if isinstance(value, Traced):
        return value.autograd_box
    if type(value) in (list, tuple):
        return type(value)(map(unwrap, value))
    if hasattr(value, "to_numpy"):
        return as_floats("the table", value)
    if isinstance(value, np.ndarray) and value.dtype == object:  # as from np.array([x[0], x[1]])
        return autograd().numpy.array(unwrap(value.tolist()))
    return value


def _call(name: str, function: Callable[..., Any] | None, *args: Any, **kwargs: Any) -> Any:
    try:
        if function is not None:
            return wrap(function(*unwrap(args), **{key: unwrap(value) for key, value in kwargs.items()}))
    except NotImplementedError:
        pass
    raise NotDifferentiable(
        f"this call of {name}, for which autograd has no derivative",
        "Write it with simpler NumPy functions, or give the gradient yourself with course.Formula",
    )


def _squares(ufunc: Any, inputs: tuple[Any, ...]) -> bool:
    if ufunc is np.power:
        return isinstance(inputs[1], int | float) and inputs[1] == 2
    return ufunc is np.square or (ufunc is np.multiply and inputs[0] is inputs[1])


@cache
def _sparse_product() -> Callable[[Any, Any], Any]:
    """The product of a sparse A and x, with its derivative in x."""
    product = autograd().extend.primitive(lambda A, x: A @ x)
    autograd().extend.defvjp(product, None, lambda answer, A, x: lambda g: product(A.T, g))
    return product


def _with_sparse(ufunc: Any, left: Any, right: Any) -> Any:
    if ufunc is not np.matmul:
        raise NotDifferentiable("this use of a sparse matrix", "Multiply by it with @, as in X @ x")
    product = _sparse_product()
    return product(left, right) if hasattr(left, "tocsr") else product(right.T, left.T).T


def _where(condition: Any, a: Any, b: Any) -> Any:
    """Autograd's own gives a gradient of the wrong shape unless the three have one shape."""
    condition = np.asarray(autograd().tracer.getval(unwrap(condition)), dtype=bool)
    shape = np.broadcast_shapes(condition.shape, np.shape(a), np.shape(b))
    a, b = (v + np.zeros(shape, v.dtype) if isinstance(v, Traced) and v.shape != shape else v for v in (a, b))
    return _call("where", autograd().numpy.where, condition, a, b)


def _norm(x: Traced, ord: Any = None, axis: Any = None, keepdims: bool = False) -> Any:
    """Autograd's own gives NaN at zero, the usual start, and has no ℓ₁ or ℓ∞ norm."""
    of_vectors = isinstance(axis, int) or x.ndim == 1
    if of_vectors and ord in (1, np.inf):
        return (np.sum if ord == 1 else np.max)(abs(x), axis=axis, keepdims=keepdims)
    if ord not in (None, 2 if of_vectors else "fro"):
        norm = _call("norm", autograd().numpy.linalg.norm, x, ord, axis)
        return np.expand_dims(norm, tuple(range(x.ndim)) if axis is None else axis) if keepdims else norm
    square: Any = np.sum(x * x, axis=axis, keepdims=keepdims)
    zero = square == 0
    # The square is kept since norm(x) ** 2 has a Hessian at zero, though the norm has none.
    return Traced(unwrap(_where(zero, 0, np.sqrt(_where(zero, 1, square)))), square)


def _clip(x: Any, a_min: Any = None, a_max: Any = None, *, min: Any = None, max: Any = None) -> Any:
    low, high = (min if a_min is None else a_min), (max if a_max is None else a_max)
    x = x if low is None else np.maximum(x, low)
    return x if high is None else np.minimum(x, high)


def _average(x: Any, axis: int | None = None, weights: Any = None) -> Any:
    if weights is None:
        return np.mean(x, axis=axis)
    if axis is not None and np.ndim(weights) == 1:
        return np.moveaxis(x, axis, -1) @ weights / np.sum(weights)
    return np.sum(x * weights, axis=axis) / np.sum(weights, axis=axis)


#: The NumPy functions that autograd lacks, or gets wrong in a common case.
REWRITTEN: dict[Any, Callable[..., Any]] = {
    np.where: _where,
    np.linalg.norm: _norm,
    np.clip: _clip,
    np.average: _average,
    np.vdot: lambda a, b: np.ravel(a) @ np.ravel(b),
    np.flip: lambda x, axis=None: np.ravel(x)[np.flip(np.arange(x.size).reshape(x.shape), axis)],
    np.copy: lambda x: x,
}
