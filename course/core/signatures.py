"""How the public names look in `help`, and under Shift-Tab in Jupyter."""

import inspect
from collections.abc import Iterable
from types import FunctionType
from typing import Any

from course.core import oracles

#: What `grad`, `prox` and the rest mean, for the many oracles that need say nothing more.
STANDARD_DOCSTRINGS = {
    name: member.__doc__
    for protocol in vars(oracles).values()
    if getattr(protocol, "_is_protocol", False)
    for name, member in vars(protocol).items()
    if isinstance(member, FunctionType) and not name.startswith("_")
}


def tidy_help(things: Iterable[Any]) -> None:
    """Show these functions and classes without their annotations, as in `fista(f, g, x, *, step)`.

    Python would print a checked type as `Annotated[float, <function check at 0x7f3a>]`. The docstring says in
    words what each parameter is, and mypy and editors read the types from the source.
    """
    things = list(things)
    classes = {base for thing in things if isinstance(thing, type) for base in thing.__mro__}
    for thing in things:
        _hide_annotations(thing)
    for cls in classes:
        if cls.__module__.startswith("course."):
            _tidy_class(cls)


def _tidy_class(cls: type) -> None:
    for name, member in vars(cls).items():
        function = getattr(member, "__func__", member)  # a static method, or a NamedTuple's __new__
        _hide_annotations(function)
        if isinstance(function, FunctionType) and not function.__doc__:
            function.__doc__ = STANDARD_DOCSTRINGS.get(name)
    if fields := inspect.get_annotations(cls):  # `help` prints this dictionary among a class's attributes
        cls.__annotations__ = dict.fromkeys(fields, Any)


def _hide_annotations(function: Any) -> None:
    if isinstance(function, FunctionType) and function.__annotations__:
        parameters = inspect.signature(function).parameters.values()
        function.__signature__ = inspect.Signature([p.replace(annotation=p.empty) for p in parameters])  # type: ignore[attr-defined]
