"""The places in an answer's syntax tree where a change can be made."""

import ast
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, NamedTuple

LOOPS = (ast.For, ast.While)


class Change(NamedTuple):
    kind: str
    #: What takes the place of the node.
    code: str
    #: A name, where "old -> new" would be long or unclear.
    name: str = ""
    #: Statements to put at the top of the function.
    setup: str = ""


@dataclass(frozen=True)
class Place:
    """A statement or expression inside a function, and the nodes around it, outermost first."""

    node: ast.stmt | ast.expr
    around: tuple[ast.AST, ...]
    field: str

    @property
    def parent(self) -> ast.AST:
        return self.around[-1]

    @property
    def function(self) -> ast.FunctionDef:
        return next(node for node in reversed(self.around) if isinstance(node, ast.FunctionDef))

    @property
    def parameters(self) -> list[str]:
        return [argument.arg for argument in ast.walk(self.function.args) if isinstance(argument, ast.arg)]

    @property
    def loops(self) -> list[ast.AST]:
        """The function's loops that hold this place, outermost first."""
        return [node for node in self.around[self.around.index(self.function) :] if isinstance(node, LOOPS)]

    def context(self) -> ast.AST:
        """The smallest piece of code that shows which node is meant: a lone `1` or `x` does not."""
        if not isinstance(self.node, ast.Constant | ast.Name):
            return self.node
        for node in reversed(self.around):
            if isinstance(node, ast.stmt):
                return self.node if hasattr(node, "body") else node
            if isinstance(node, ast.expr) and not isinstance(node, ast.Tuple | ast.Slice | ast.UnaryOp):
                return node
        return self.node

    @contextmanager
    def replaced(self, code: str) -> Iterator[list[Any]]:
        """Put code in this place for a while. Gives the new nodes."""
        is_statement = isinstance(self.node, ast.stmt)
        new: list[Any] = ast.parse(code).body if is_statement else [ast.parse(f"({code})", mode="eval").body]
        old = getattr(self.parent, self.field)
        if isinstance(old, list):
            saved, at = old.copy(), old.index(self.node)
            old[at : at + 1] = new
            yield new
            old[:] = saved
        else:
            setattr(self.parent, self.field, new[0])
            yield new
            setattr(self.parent, self.field, old)


def places(node: ast.AST, around: tuple[ast.AST, ...] = ()) -> Iterator[Place]:
    around = (*around, node)
    in_function = any(isinstance(outer, ast.FunctionDef) for outer in around)
    for field, value in ast.iter_fields(node):
        if isinstance(node, ast.FunctionDef) and field != "body":
            continue
        for child in value if isinstance(value, list) else [value]:
            if not isinstance(child, ast.AST) or _is_left_alone(child):
                continue
            if in_function and isinstance(child, ast.stmt | ast.expr):
                yield Place(child, around, field)
            yield from places(child, around)


def _is_left_alone(node: ast.AST) -> bool:
    """Docstrings, messages and an answer's own checks have no bearing on its results."""
    match node:
        case ast.Expr(ast.Constant()) | ast.JoinedStr() | ast.Raise() | ast.Assert() | ast.keyword("strict"):
            return True
    return isinstance(node, ast.pattern)


def assigned_in(node: ast.AST) -> set[str]:
    return {
        name.id for name in ast.walk(node) if isinstance(name, ast.Name) and isinstance(name.ctx, ast.Store)
    }


def bracketed(node: ast.AST) -> str:
    """The code of an expression, safe to use as an operand. Needless brackets vanish when the mutant is printed."""
    return f"({ast.unparse(node)})"
