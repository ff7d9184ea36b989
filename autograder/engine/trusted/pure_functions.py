"""Finds the tests' functions that are mere formulas, so that a copy can run beside an answer that calls one a lot."""

import dis
import marshal
from types import CodeType, FunctionType, ModuleType
from typing import Any

CALLS_BEFORE_COPYING = 500  # within one call of an answer; until then the formula stays hidden
MATHEMATICS = ("math", "cmath", "numpy")
BUILTINS = frozenset(
    {"abs", "min", "max", "sum", "pow", "round", "len", "int", "float", "complex", "range", "zip"}
)
EFFECTS = ("STORE_GLOBAL", "STORE_DEREF", "STORE_ATTR", "STORE_SUBSCR", "STORE_SLICE", "DELETE_", "IMPORT_")


def _is_constant(value: Any) -> bool:
    if isinstance(value, ModuleType):
        return value.__name__ in MATHEMATICS
    return type(value) in (bool, int, float, complex, str, type(None)) or (
        callable(value) and getattr(value, "__module__", None) in MATHEMATICS
    )


def portable_copy(function: Any) -> tuple[Any, ...] | None:
    """The code, globals, closure and defaults of a function that depends on its arguments and constants alone."""
    if type(function) is not FunctionType or function.__kwdefaults__:
        return None
    code = function.__code__
    instructions = list(dis.get_instructions(code))
    if "random" in code.co_names or any(isinstance(constant, CodeType) for constant in code.co_consts):
        return None
    if any(instruction.opname.startswith(EFFECTS) for instruction in instructions):
        return None
    used = {instruction.argval for instruction in instructions if instruction.opname == "LOAD_GLOBAL"}
    names = {name: function.__globals__[name] for name in used if name in function.__globals__}
    try:
        closure = tuple(cell.cell_contents for cell in function.__closure__ or ())
    except ValueError:  # a variable that is not set yet
        return None
    defaults = function.__defaults__ or ()
    if used - names.keys() <= BUILTINS and all(map(_is_constant, (*names.values(), *closure, *defaults))):
        return marshal.dumps(code), names, closure, defaults
    return None
