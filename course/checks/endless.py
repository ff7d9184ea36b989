"""How long to run a generator that should have no end.

In the grader each iterate is a message between two processes, so long runs are kept for the answers that may need
one: those whose text holds a number that could be a limit on the steps. The number alone costs no marks.
"""

import ast
import inspect
from collections.abc import Callable
from textwrap import dedent
from typing import Any

USUAL_LIMIT = 1_000
HIGHEST_LIMIT = 10_000  # a longer run could use up a right answer's time
SPARE_STEPS = 10


def steps_to_outlast(answer: Callable[..., Any]) -> int:
    """A number of steps beyond the usual limit, and beyond any higher one that is written in the answer."""
    try:
        tree = ast.parse(dedent(inspect.getsource(answer)))
    except (OSError, TypeError, SyntaxError):  # such as a callable object, which has no text
        return USUAL_LIMIT + SPARE_STEPS
    limits = [number for number in map(_number, ast.walk(tree)) if USUAL_LIMIT < number <= HIGHEST_LIMIT]
    return int(max(limits, default=USUAL_LIMIT)) + SPARE_STEPS


def _number(node: ast.AST) -> float:
    """The value of a number written as 10000, 1e4 or 10**4. Anything else counts as 0."""
    match node:
        case ast.Constant(int(value) | float(value)):
            return value
        case ast.BinOp(ast.Constant(int(base)), ast.Pow(), ast.Constant(int(power))) if power < 20:
            return base**power
    return 0
