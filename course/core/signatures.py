"""How the public names look in `help`, and under Shift-Tab in Jupyter."""

import inspect
import sys
from collections.abc import Iterable
from functools import cached_property
from types import FrameType, FunctionType
from typing import Any

from course.core import oracles

#: What `grad`, `prox` and the rest mean, for the many oracles that need say nothing more.
STANDARD_DOCSTRINGS = {
    name: member.__doc__
    for protocol in vars(oracles).values()
    if getattr(protocol, "_is_protocol", False)
    for name, member in vars(protocol).items()
    if isinstance(member, FunctionType) and not name.startswith("_")
} | {
    "value_and_grad": "The value and the gradient at x, for less than the cost of two calls.",
    "batch_grad": "The mean gradient of the samples whose numbers are in `rows`.",
    "grad_x": "The gradient in the minimizing player's variable.",
    "grad_y": "The gradient in the maximizing player's variable.",
    "L": "The smoothness constant: a Lipschitz constant of the gradient.",
    "mu": "The strong convexity constant: a lower bound on the curvature.",
    "margins": "Each sample's label times its score: positive where it is classified rightly.",
    "dual": "The dual norm.",
    "sharp": "The steepest direction: a maximizer of ⟨g, d⟩ − ‖d‖²/2.",
    "smoothness": "A constant L with d'Qd ≤ L‖d‖² in this norm, for a positive semidefinite Q.",
    "back": "The point of the map's set whose image under `grad` is θ, or is nearest to it.",
    "divergence": "The map's Bregman divergence of the first point from the second.",
    "bits": "The length in bits of the message for a vector of d entries, if a number takes 32 bits.",
    "delta": "The share δ of ‖v‖² that always arrives, for d entries: ‖v − C(v)‖² ≤ (1 − δ)‖v‖².",
    "constraints": "The vectors g(x) and h(x), of the constraints g ≤ 0 and h = 0.",
    "lagrangian_grad": "The gradient in x of f + λ'g + ν'h.",
    "diameter": "The largest distance between two points of the set.",
    "smoothed": "A smooth function below this one, which is nearer to it and less smooth for a smaller width.",
}


def asked_by_help() -> bool:
    """Whether the caller is answering `help`, which lists a module's names through `inspect`."""
    frame: FrameType | None = sys._getframe(1).f_back
    while frame and frame.f_globals.get("__name__") == "inspect":
        frame = frame.f_back
    return frame is not None and frame.f_globals.get("__name__") == "pydoc"


def no_such_name(name: str, exports: list[str]) -> AttributeError:
    """The error for `course.lasso`, which suggests `course.Lasso`."""
    from difflib import get_close_matches

    near = get_close_matches(name, exports, cutoff=0.7)
    suggestion = f". Did you mean {' or '.join(near)}?" if near else ""
    return AttributeError(f"module 'course' has no attribute {name!r}{suggestion}")


def tidy_help(things: Iterable[Any]) -> None:
    """Show these functions and classes without their annotations, as in `fista(f, g, x, *, step)`.

    Python would print a checked type as `Annotated[float, <function check at 0x7f3a>]`. The docstring says in
    words what each parameter is, and mypy and editors read the types from the source.
    """
    things = list(things)
    for thing in things:
        _hide_annotations(thing)
    # Every class beside them too: base classes, and what they return, such as the `Sum` of two oracles.
    for module in {thing.__module__ for thing in things if callable(thing)}:
        for member in vars(sys.modules[module]).values():
            if isinstance(member, type) and member.__module__ == module:
                _tidy_class(member)


def _tidy_class(cls: type) -> None:
    for name, member in vars(cls).items():
        function = getattr(member, "__func__", member)  # a static method, or a NamedTuple's __new__
        _hide_annotations(function)
        if isinstance(function, FunctionType | property | cached_property) and not function.__doc__:
            function.__doc__ = STANDARD_DOCSTRINGS.get(name)
    if fields := inspect.get_annotations(cls):  # `help` prints this dictionary among a class's attributes
        cls.__annotations__ = dict.fromkeys(fields, Any)
    for field in vars(cls).get("__dataclass_fields__", {}).values():  # and this one
        field.type = Any


def _hide_annotations(function: Any) -> None:
    if isinstance(function, FunctionType) and function.__annotations__:
        parameters = inspect.signature(function).parameters.values()
        function.__signature__ = inspect.Signature([p.replace(annotation=p.empty) for p in parameters])  # type: ignore[attr-defined]
