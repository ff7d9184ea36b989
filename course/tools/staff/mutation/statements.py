"""Slips in an answer's statements: lost lines, early exits, capped loops and arrays changed in place."""

import ast
from collections.abc import Iterator
from textwrap import indent

from course.tools.staff.mutation.places import Change, Place, assigned_in, bracketed

LOOP_CAP = 1000
IN_PLACE = {ast.Add: "+=", ast.Sub: "-=", ast.Mult: "*=", ast.Div: "/="}


def statement_changes(place: Place) -> Iterator[Change]:
    node, code = place.node, ast.unparse(place.node)
    heading = code.splitlines()[0].removesuffix(":")
    if isinstance(node, ast.Assign | ast.AugAssign | ast.Expr | ast.Return | ast.Break | ast.Continue):
        yield Change("lost statement", "pass")
    match node:
        case ast.For(orelse=[]) | ast.While(orelse=[]):
            yield Change("early exit", f"{code}\n    break", f"{heading} -> one round only")
            if isinstance(node, ast.While):
                yield Change("capped loop", _capped(node), f"{heading} -> at most {LOOP_CAP} rounds")
        case ast.Assign([ast.Name(name)], ast.BinOp(ast.Name(left), operator, right)) if name == left:
            if type(operator) in IN_PLACE and name in place.parameters and not _rebound_earlier(name, place):
                yield Change("input changed", f"{name} {IN_PLACE[type(operator)]} {ast.unparse(right)}")
        case ast.Expr(ast.Yield(ast.expr() as iterate)) if place.loops:
            yield from _yield_changes(place, iterate)


def _rebound_earlier(name: str, place: Place) -> bool:
    """Whether a parameter's name already stands for the answer's own array."""
    earlier = [line for line in ast.walk(place.function) if isinstance(line, ast.Assign)]
    return any(name in assigned_in(line) for line in earlier if line.lineno < place.node.lineno)


def _capped(loop: ast.While) -> str:
    lines = [ast.unparse(statement) for statement in loop.body]
    if not isinstance(loop.test, ast.Constant):
        lines.insert(0, f"if not {bracketed(loop.test)}:\n    break")
    return f"for _ in range({LOOP_CAP}):\n" + indent("\n".join(lines), "    ")


def _yield_changes(place: Place, iterate: ast.expr) -> Iterator[Change]:
    code = ast.unparse(place.node)
    first, *others = map(ast.unparse, iterate.elts if isinstance(iterate, ast.Tuple) else [iterate])
    yield Change(
        "stop on convergence",
        f"{code}\n"
        f"if np.allclose({first}, last_yielded, rtol=0, atol=1e-10):\n    return\n"
        f"last_yielded = np.copy({first})",
        f"{code} -> stop once the iterates settle",
        setup="last_yielded = np.inf",
    )
    yield Change(
        "yielded array changed",
        f"reused = np.copy({first}) if reused is None else reused\n"
        f"reused[...] = {first}\n"
        f"yield {', '.join(['reused', *others])}",
        f"{code} -> yield one array again and again",
        setup="reused = None",
    )
