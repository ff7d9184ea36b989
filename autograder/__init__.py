"""Grades nbgrader assignments: student code in a sandbox, tests in a trusted process."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from autograder.engine.grader import Grader
    from autograder.limits import Limits
    from autograder.results import Answer, Mark, Result

__all__ = ["Answer", "Grader", "Limits", "Mark", "Result"]
_MODULES = dict.fromkeys(__all__, "results") | {"Grader": "engine.grader", "Limits": "limits"}


def __getattr__(name: str) -> Any:
    """Loads the grader on first use, so that `autograder.start` runs before any slow import."""
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
