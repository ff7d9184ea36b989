"""Warns a student, before the grader does, that an answer leans on a solver that the homework rules out.

This reads the names in an answer's code, so it finds honest slips only. The grader's sandbox does the enforcing.
"""

import dis
from collections.abc import Iterator, Sequence
from pkgutil import resolve_name
from types import CodeType, FunctionType, ModuleType
from typing import Any

SOLVERS = ("course.methods", "course.optima")
LIBRARIES = (*SOLVERS, "course.functions", "course.sets", "course.models", "scipy")


def forbidden_name(answer: Any, allowed: Sequence[str] | None) -> str | None:
    """A name in the answer, or in a helper that it uses, which answers may not call."""
    permitted = [resolve_name(name) for name in allowed or []]
    pending, seen = [(getattr(answer, "__name__", ""), answer, "")], set()
    while pending:
        name, value, home = pending.pop()
        if id(value) in seen or not callable(value):
            continue
        seen.add(id(value))
        if (getattr(value, "__module__", None) or home).startswith(SOLVERS if allowed is None else LIBRARIES):
            if not any(_covers(entry, value) for entry in permitted):
                return name
        elif isinstance(value, FunctionType) and value.__module__ == getattr(answer, "__module__", None):
            pending += _globals_used(value.__code__, value.__globals__)
    return None


def _covers(entry: Any, value: Any) -> bool:
    if isinstance(entry, ModuleType):
        return getattr(entry, getattr(value, "__name__", ""), None) is value
    return entry is value or entry is type(value)


def _globals_used(code: CodeType, names: dict[str, Any]) -> Iterator[tuple[str, Any, str]]:
    """Each global and module attribute that the code names: its spelling, its value, and the module it is in."""
    name = ""
    value: Any = None
    for step in dis.get_instructions(code):
        if step.opname == "LOAD_GLOBAL":
            name, value = step.argval, names.get(step.argval)
            yield name, value, ""
        elif step.opname in ("LOAD_ATTR", "LOAD_METHOD") and isinstance(value, ModuleType):
            home = value.__name__
            name, value = f"{name}.{step.argval}", getattr(value, step.argval, None)
            yield name, value, home
        else:
            value = None
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _globals_used(inner, names)
