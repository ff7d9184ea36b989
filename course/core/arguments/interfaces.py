"""Checks that an oracle, a function, a stream or a random generator is what its annotation names."""

import inspect
from collections.abc import Callable, Iterator
from functools import partial
from types import UnionType
from typing import Any, get_args, get_origin

import numpy as np

from course.core.arguments.values import Check

ORACLE_CLASSES = ("course.functions.", "course.sets.", "course.core.arithmetic")
FORMULA_PARTS = {"grad", "hess", "subgrad"}


class NotOffered(AttributeError):
    """An oracle lacks a method or a constant that others of its class have. The message says why."""


def interface_check(annotation: Any) -> Check | None:
    """The check that a type stands for, if any. An oracle needs the type's methods, not its ancestry."""
    origin = get_origin(annotation) or annotation
    if origin is np.random.Generator:
        return _generator
    if origin is Iterator:
        return stream
    kinds = get_args(annotation) if origin is UnionType else (origin,)
    if all(map(_is_oracle, kinds)):
        return partial(_oracle, kinds[0], [_methods(kind) for kind in kinds])
    return None


def stream(name: str, value: Any) -> Any:
    if not isinstance(value, Iterator):
        raise TypeError(f"{name} must be a stream of iterates: call it, as in newton(f, x)")
    return value


def _generator(name: str, value: Any) -> Any:
    if not hasattr(value, "integers"):
        raise TypeError(f"{name} must be a random generator, as from np.random.default_rng(0), not {value!r}")
    return value


def _is_oracle(kind: Any) -> bool:
    if not isinstance(kind, type) or issubclass(kind, tuple):
        return False
    return (
        kind is Callable or getattr(kind, "_is_protocol", False) or kind.__module__.startswith(ORACLE_CLASSES)
    )


def _methods(kind: type) -> list[str]:
    """Many methods never ask for a value, so `__call__` counts only where nothing else does."""
    public = [name for name, _ in inspect.getmembers(kind, inspect.isfunction) if not name.startswith("_")]
    return public or ["__call__"]


def _oracle(kind: type, choices: list[list[str]], name: str, value: Any) -> Any:
    if isinstance(value, type) and choices != [["__call__"]]:
        raise TypeError(f"{name} is the class {value.__name__} itself: make one, as in {value.__name__}(...)")
    lacks = [[method for method in methods if getattr(value, method, None) is None] for methods in choices]
    missing, given = lacks[0], type(value).__name__
    is_concrete = not getattr(kind, "_is_protocol", False) and not inspect.isabstract(kind)
    # A Ridge has the methods of an L1, and a method for the lasso would silently take it for one.
    is_another = (
        is_concrete and type(value).__module__.startswith(ORACLE_CLASSES) and not isinstance(value, kind)
    )
    if not all(lacks) and not is_another:
        return value
    if missing == ["__call__"]:
        raise TypeError(f"{name} must be a function, but its type is {given}")
    if is_concrete:
        raise TypeError(f"{name} must be a {kind.__name__}, but its type is {given}")
    if reason := _reason_for_lacking(value, missing[0]):
        raise TypeError(f"{name} needs {name}.{missing[0]}, but {reason}")
    message = (
        f"{name} needs {' and '.join(f'{name}.{method}' for method in missing)}, which this {given} lacks"
    )
    if callable(value) and FORMULA_PARTS.issuperset(missing):
        message += f": one way is course.Formula({name}, {', '.join(f'{part}=...' for part in choices[0])})"
        if inspect.isfunction(value):
            message += f", and another is course.autodiff({name})"
    raise TypeError(message)


def _reason_for_lacking(oracle: Any, method: str) -> str | None:
    try:
        getattr(oracle, method)
    except AttributeError as error:
        return str(error) if isinstance(error, NotOffered) else None
    return None
