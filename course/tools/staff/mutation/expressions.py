"""Slips in an answer's expressions: comparisons, signs, constants, indices, terms, calls, guards and ties."""

import ast
import re
from collections.abc import Iterator

from course.tools.staff.mutation.places import Change, Place, assigned_in, bracketed

COMPARISONS = {
    ast.Lt: ("<=", ">"),
    ast.LtE: ("<", ">="),
    ast.Gt: (">=", "<"),
    ast.GtE: (">", "<="),
    ast.Eq: ("!=",),
    ast.NotEq: ("==",),
}
OPERATORS = {ast.Add: "-", ast.Sub: "+", ast.Mult: "/", ast.Div: "*", ast.FloorDiv: "%", ast.MatMult: "*"}
PAIRS = [
    ("min", "max"),
    ("argmin", "argmax"),
    ("minimum", "maximum"),
    ("any", "all"),
    ("zeros", "ones"),
    ("zeros_like", "ones_like"),
    ("floor", "ceil"),
    ("log", "log1p"),
    ("exp", "expm1"),
    ("sum", "mean"),
]
CONFUSED_WITH = dict(PAIRS) | {second: first for first, second in PAIRS} | {"trace": "sum", "std": "var"}
#: Functions that an answer could leave out, passing on an argument as it is.
DROPPED = {"abs", "sqrt", "sign", "exp", "log", "clip", "cumsum", "sort", "inv", "copy"}
DROPPED_WITH_EITHER_ARGUMENT = {"min", "max", "minimum", "maximum"}
COMMUTATIVE = {*DROPPED_WITH_EITHER_ARGUMENT, "dot", "vdot", "logaddexp", "hypot"}
#: A denominator made by one of these can be tiny or zero, which tempts people to add an epsilon.
MEASURES = {"norm", "sum", "dot", "vdot", "max", "trace", "det", "sqrt"}
#: The smallest epsilon that people commonly add. A case that exposes it exposes the larger ones too.
EPSILON = 1e-16
MODULE = re.compile(r"(np|numpy|math|scipy)(\.\w+)*")


def expression_changes(place: Place) -> Iterator[Change]:
    node = place.node
    if (place.field == "test" and isinstance(place.parent, ast.If | ast.IfExp)) or place.field == "ifs":
        yield from (Change("condition", value) for value in ("True", "False"))
    match node:
        case ast.Compare(left, [operator], [right]):
            yield from _comparison(bracketed(left), operator, bracketed(right))
        case ast.BinOp():
            yield from _arithmetic(node, place)
        case ast.UnaryOp(_, operand):
            yield Change("sign", ast.unparse(operand))
        case ast.BoolOp(operator, values):
            other = " or " if isinstance(operator, ast.And) else " and "
            yield Change("condition", other.join(map(bracketed, values)))
            yield from (Change("dropped term", ast.unparse(value)) for value in values)
        case ast.Constant(value):
            yield from (Change("constant", repr(other)) for other in _other_constants(value))
        case ast.Attribute(value, "T"):
            yield Change("transpose", ast.unparse(value))
        case ast.Name(name, ast.Load()):
            yield from _variable(name, place)
        case ast.Call():
            yield from _call(node, place)
            yield from _guards(node)
            yield from _ties(node)


def _comparison(left: str, operator: ast.cmpop, right: str) -> Iterator[Change]:
    for other in COMPARISONS.get(type(operator), ()):
        yield Change("comparison", f"{left} {other} {right}")
    if right in ("(0)", "(0.0)"):
        slack = {
            ast.Gt: f"{left} > {EPSILON}",
            ast.Lt: f"{left} < -{EPSILON}",
            ast.Eq: f"np.isclose({left}, 0)",
        }
        if type(operator) in slack:
            yield Change("epsilon", slack[type(operator)])


def _arithmetic(node: ast.BinOp, place: Place) -> Iterator[Change]:
    left, right, operator = bracketed(node.left), bracketed(node.right), type(node.op)
    if operator in OPERATORS:
        yield Change("operator", f"{left} {OPERATORS[operator]} {right}")
    yield Change("dropped term", left)
    if operator in (ast.Add, ast.Mult, ast.Sub):
        yield Change("dropped term", f"-{right}" if operator is ast.Sub else right)
    if operator in (ast.Sub, ast.Div):
        yield Change("swapped arguments", f"{right} {'-' if operator is ast.Sub else '/'} {left}")
    if operator is ast.Div and _is_measure(node.right, place.function):
        yield Change("epsilon", f"{left} / ({right} + {EPSILON})")


def _is_measure(node: ast.expr, function: ast.FunctionDef) -> bool:
    """Whether an expression, or the one assigned to its name, is a length, a sum or an inner product."""
    match node:
        case ast.BinOp(_, ast.MatMult()):
            return True
        case ast.Call(_, [ast.BinOp(_, ast.Add(), ast.Constant())]):
            return False  # such as sqrt(k + 1)
        case ast.Call():
            return _called(node) in MEASURES
        case ast.Subscript(value):
            return _is_measure(value, function)
        case ast.Name(name):
            values = _values_assigned(name, function)
            return any(
                _is_measure(each, function) for each in values if isinstance(each, ast.Call | ast.BinOp)
            )
    return False


def _values_assigned(name: str, function: ast.FunctionDef) -> Iterator[ast.expr]:
    for line in ast.walk(function):
        match line:
            case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)):
                pairs = zip(targets, values, strict=False)
                yield from (value for target, value in pairs if ast.unparse(target) == name)
            case ast.Assign([ast.Name(target)], value) if target == name:
                yield value


def _other_constants(value: object) -> list[object]:
    if isinstance(value, bool):
        return [not value]
    if isinstance(value, float) and 0 < value < 1e-3:
        return [float(f"{value * factor:.6g}") for factor in (10, 0.1)]
    if isinstance(value, int | float):
        return [value + 1, value - 1]
    return [side for side in ("left", "right") if value in ("left", "right") and side != value]


def _variable(name: str, place: Place) -> Iterator[Change]:
    parent = place.parent
    if isinstance(parent, ast.Slice) or _is_index(place):
        yield from (Change("index", f"{name} {sign} 1") for sign in "+-")
    if ast.unparse(parent) in (f"len({name})", f"{name}.shape"):
        return  # many arrays have the same size
    if name in place.parameters and place.loops and name in assigned_in(place.loops[0]):
        yield Change("stale variable", f"initial_{name}", setup=f"initial_{name} = {name}")
    is_operand = isinstance(parent, ast.BinOp | ast.Compare | ast.Call) and place.field != "func"
    if is_operand and name in {*place.parameters, *assigned_in(place.function)}:
        yield from (Change("wrong variable", other) for other in place.parameters)


def _is_index(place: Place) -> bool:
    if isinstance(place.parent, ast.Tuple):
        return isinstance(outer := place.around[-2], ast.Subscript) and outer.slice is place.parent
    return place.field == "slice"


def _called(call: ast.Call) -> str:
    return ast.unparse(call.func).rpartition(".")[2]


def _operands(call: ast.Call) -> list[ast.expr]:
    """The arguments of `np.clip(x, 0, 1)`, or the same three of `x.clip(0, 1)`."""
    if isinstance(call.func, ast.Attribute) and not MODULE.fullmatch(ast.unparse(call.func.value)):
        return [call.func.value, *call.args]
    return call.args


def _with(call: ast.Call, *, name: str = "", args: list[str] | None = None) -> str:
    """The code of a call with another function or other positional arguments."""
    function = ast.unparse(call.func).removesuffix(_called(call)) + (name or _called(call))
    arguments = [*(map(ast.unparse, call.args) if args is None else args), *map(ast.unparse, call.keywords)]
    return f"{function}({', '.join(arguments)})"


def _call(call: ast.Call, place: Place) -> Iterator[Change]:
    name, operands, args = _called(call), _operands(call), [ast.unparse(arg) for arg in call.args]
    if name in CONFUSED_WITH:
        other = CONFUSED_WITH[name]
        yield Change(
            "wrong function", _with(call, name="np.mean" if ast.unparse(call.func) == "sum" else other)
        )
    if operands and (name in DROPPED or ast.unparse(call.func) in place.parameters):
        yield Change("dropped call", ast.unparse(operands[0]))
    if name in DROPPED_WITH_EITHER_ARGUMENT and len(args) > 1:
        yield from (Change("dropped call", arg) for arg in args)
    if name == "norm" and len(args) == 1:
        yield from (Change("wrong norm", _with(call, args=[*args, order])) for order in ("1", "np.inf"))
        yield Change("wrong norm", f"{ast.unparse(call)} ** 2")
    if name == "range" and len(args) == 1:
        yield from (Change("index", f"range({ends})") for ends in (f"1, {args[0]}", f"{args[0]} - 1"))
    elif name not in COMMUTATIVE and len(args) > 1:
        yield Change("swapped arguments", _with(call, args=[*args[:-2], args[-1], args[-2]]))


def _guards(call: ast.Call) -> Iterator[Change]:
    """The epsilons and clips that people add to silence a warning."""
    name, operands = _called(call), _operands(call)
    if name == "any" and len(operands) == 1 and not call.keywords:
        yield Change("epsilon", f"not np.allclose({ast.unparse(operands[0])}, 0)")
    if len(call.args) != 1:
        return
    inner = bracketed(call.args[0])
    if name == "log":
        yield Change("epsilon", _with(call, args=[f"{inner} + {EPSILON}"]))
        yield Change("clip", _with(call, args=[f"np.maximum({inner}, {EPSILON})"]))
    elif name == "exp":
        yield Change("clip", _with(call, args=[f"np.clip({inner}, -50, 50)"]))


def _ties(call: ast.Call) -> Iterator[Change]:
    """The last of several equal entries, where the answer takes the first."""
    name, operands = _called(call), _operands(call)
    if name in ("argmin", "argmax") and len(operands) == 1:
        array = bracketed(operands[0])
        if axis := next((ast.unparse(word.value) for word in call.keywords if word.arg == "axis"), None):
            yield Change(
                "tie", f"{array}.shape[{axis}] - 1 - np.flip({array}, {axis}).{name}({axis})", _last(call)
            )
        else:
            yield Change("tie", f"len({array}) - 1 - {array}[::-1].{name}()", _last(call))
    elif name in ("min", "max", "sorted") and any(word.arg == "key" for word in call.keywords):
        yield Change("tie", _with(call, args=[f"list({bracketed(call.args[0])})[::-1]"]), _last(call))


def _last(call: ast.Call) -> str:
    return f"{ast.unparse(call)} -> the last of a tie"
