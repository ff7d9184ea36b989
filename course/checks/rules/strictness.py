"""Keeps `np.seterr(all="raise")` and `warnings.filterwarnings("error")` from failing a right answer.

Students set these to debug, and then a harmless underflow in a hidden case would raise. But some answers rely on them,
as in `try: np.exp(z)` with `except FloatingPointError`. So such an error is raised only where the notebook catches it.
"""

import ast
import linecache
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import lru_cache
from types import CodeType, FrameType
from typing import Any

import numpy as np

from course.checks.notebooks import names
from course.checks.rules.patching import replaced

_plain_seterr, _plain_errstate = np.seterr, np.errstate
#: A notebook's own calls come from these modules, as `catch_warnings(action="error")` adds its filter from one.
NOTEBOOK_CALLERS = ("__main__", "warnings", "_py_warnings")


@lru_cache(1024)
def _caught_at(code: CodeType, file: str, line: int) -> frozenset[str]:
    """The errors that the `try` statements around a line catch, by name. `code` tells apart a cell's versions."""
    caught = set()
    for node in ast.walk(names.parse("".join(linecache.getlines(file)))):
        if isinstance(node, ast.Try) and node.body[0].lineno <= line <= (node.body[-1].end_lineno or 0):
            for handler in node.handlers:
                caught |= names.mentions(handler.type) if handler.type else {"BaseException"}
    return frozenset(caught)


def _raise_if_caught(error: Exception) -> None:
    kinds = {kind.__name__ for kind in type(error).__mro__}
    frame: FrameType | None = sys._getframe(2)
    # The checks and their oracles are in `course`, and what they compute is not the answer's to catch.
    while frame and not (module := str(frame.f_globals.get("__name__"))).startswith("course."):
        code = frame.f_code
        if module == "__main__" and kinds & _caught_at(code, code.co_filename, frame.f_lineno or 0):
            raise error
        frame = frame.f_back


def _on_floating_point_error(kind: str, flag: int) -> None:
    _raise_if_caught(FloatingPointError(f"{kind} encountered"))


def _on_warning(warning: Warning, *details: Any) -> None:
    _raise_if_caught(warning)


def _softened(settings: dict[str, Any]) -> dict[str, Any]:
    return {kind: "call" if action == "raise" else action for kind, action in settings.items()}


def set_numpy_errors(all: str | None = None, *args: Any, **settings: Any) -> Any:
    """`np.seterr`, but "raise" holds only where the error is caught."""
    settings |= dict(zip(("divide", "over", "under", "invalid"), args, strict=False))
    np.seterrcall(_on_floating_point_error)
    return _plain_seterr(**_softened({"all": all, **settings}))


def _numpy_errors(**settings: Any) -> Any:
    return _plain_errstate(**{"call": _on_floating_point_error, **_softened(settings)})


def _softening_filter(add_filter: Callable[..., None]) -> Callable[..., None]:
    def add_softened_filter(action: str, *args: Any, **kwargs: Any) -> None:
        if action == "error":
            action, warnings.showwarning = "always", _on_warning  # type: ignore[assignment]
        add_filter(action, *args, **kwargs)

    return add_softened_filter


def _for_the_notebook(softened: Callable[..., Any], plain: Callable[..., Any]) -> Callable[..., Any]:
    """A library that asks for errors catches them itself, so it gets the plain function."""

    def choose(*args: Any, **kwargs: Any) -> Any:
        from_notebook = sys._getframe(1).f_globals.get("__name__") in NOTEBOOK_CALLERS
        return (softened if from_notebook else plain)(*args, **kwargs)

    return choose


@contextmanager
def raising_only_where_caught() -> Iterator[None]:
    """Soften the settings that are in force, and any that the notebook makes inside the block."""
    add_filter = _softening_filter(warnings.filterwarnings)
    replacements: list[tuple[Any, str, Callable[..., Any]]] = [
        (np, "seterr", set_numpy_errors),
        (np, "errstate", _numpy_errors),
        (warnings, "filterwarnings", add_filter),
        (warnings, "simplefilter", _softening_filter(warnings.simplefilter)),
    ]
    with _numpy_errors(**np.geterr()), warnings.catch_warnings(), ExitStack() as stack:
        for action, message, category, module, line in reversed(list(warnings.filters)):
            message_pattern, module_pattern = (
                getattr(part, "pattern", part) or "" for part in (message, module)
            )
            add_filter(action, message_pattern, category, module_pattern, line)
        for owner, name, softened in replacements:
            stack.enter_context(replaced(owner, name, _for_the_notebook(softened, getattr(owner, name))))
        yield


def undo_other_settings(recursion_limit: int) -> None:
    """Take back what a cell has set that could stop a later answer, or the checks themselves."""
    sys.setrecursionlimit(max(recursion_limit, sys.getrecursionlimit()))
    if special := sys.modules.get("scipy.special"):
        special.seterr(all="ignore")
