"""Runs a test cell one statement at a time, in the trusted process and in the one-process run alike."""

import ast
import builtins
import linecache
import numbers
from typing import Any

import numpy as np
from IPython.core.displayhook import DisplayHook

from course.checks.notebooks import names

# A test may ban `eval` or `exec` for the answer. The functions below keep a copy of the real ones.
__builtins__ = dict(vars(builtins))  # type: ignore[assignment]


def register_source(name: str, source: str) -> None:
    """Let tracebacks and `inspect.getsource` find a cell's lines."""
    linecache.cache[name] = len(source), None, (source + "\n").splitlines(True), name


def run_statement(source: str, number: int, name: str, namespace: dict[str, Any]) -> Any:
    """Run one of a cell's statements. Return the value that a notebook would show, which only the last has."""
    statements = names.parse(source).body
    statement = statements[number]
    if statement is not statements[-1] or not isinstance(statement, ast.Expr):
        exec(compile(ast.Module([statement], []), name, "exec"), namespace)
        return None
    value = eval(compile(ast.Expression(statement.value), name, "eval"), namespace)
    return None if value is None or DisplayHook.semicolon_at_end_of_expression(source) else value


def as_credit(value: Any) -> tuple[float | bool | None, bool]:
    """A test's last value as a verdict or a number, and whether nbgrader could read it as a number."""
    if type(value) in (bool, np.bool_):
        return bool(value), False
    return float(value) if issubclass(type(value), numbers.Real) else None, type(value) in (int, float)
