"""What an answer may call, of `course` and SciPy. The rest still imports, and fails when called.

A reference solver that nothing allowed needs loses its code, so no alias reaches it, and its file is
unreadable. Anything else that is not allowed must go on working inside the libraries, so it is guarded
where a notebook's code takes it from a module.
"""

import importlib.machinery
import pkgutil
import sys
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path
from types import CodeType, FrameType, FunctionType, ModuleType
from typing import Any, NoReturn

import course

SOLVERS = "course.methods"
BY_LIST_ONLY = (SOLVERS, "course.functions", "course.sets", "course.models", "scipy")
READABLE_PARTS = ("data", "plots", "checks", "bounds", "widgets.py", "source.py")  # these load on first use
GIVEN_CELL = "<given cell"  # how the file name of the master's own code begins


class NotAllowed(Exception):
    """An answer called something that the assignment does not allow."""


def _within(name: str, prefixes: Collection[str]) -> bool:
    return any(name == prefix or name.startswith(prefix + ".") for prefix in prefixes)


def _in_library(frame: FrameType) -> bool:
    name = frame.f_globals.get("__name__")
    module = sys.modules.get(name) if isinstance(name, str) else None
    home = ModuleType.__getattribute__(module, "__dict__") if isinstance(module, ModuleType) else {}
    return home is frame.f_globals and not (home.get("__file__") or _work_folder).startswith(_work_folder)


def _asker(frame: FrameType) -> FrameType:
    """The frame that wants an attribute, looking past helpers that only fetch it for their caller."""
    while frame.f_back and frame.f_globals.get("__name__") in ("pkgutil", "inspect", "pydoc"):
        frame = frame.f_back
    return frame


class Guard:
    """Stands in for a function or class. It passes calls on only from the master's own cells."""

    __slots__ = ("_guarded",)

    def __init__(self, name: str, target: Any) -> None:
        self._guarded = name, target

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        name, target = self._guarded
        frame: FrameType | None = sys._getframe(1)
        while frame and _in_library(frame):
            frame = frame.f_back
        if not (frame and frame.f_code.co_filename.startswith(GIVEN_CELL)):
            raise NotAllowed(f"this assignment does not allow {name}")
        return target(*args, **kwargs)

    def __getattr__(self, attribute: str) -> Any:
        name, target = self._guarded
        value = getattr(target, attribute)
        return Guard(f"{name}.{attribute}", value) if callable(value) else value

    def __instancecheck__(self, instance: Any) -> bool:
        return isinstance(instance, self._guarded[1])

    def __mro_entries__(self, bases: Any) -> tuple[type]:
        if not sys._getframe(1).f_code.co_filename.startswith(GIVEN_CELL):
            raise NotAllowed(f"this assignment does not allow {self._guarded[0]}")
        return (self._guarded[1],)

    def __or__(self, other: Any) -> Any:  # in an annotation
        return Any

    __ror__ = __getitem__ = __or__


class GuardedModule(ModuleType):
    def __getattribute__(self, name: str) -> Any:
        value = super().__getattribute__(name)
        if (name.startswith("__") and name != "__dict__") or _in_library(_asker(sys._getframe(1))):
            return value
        module = super().__getattribute__("__name__")
        if name == "__dict__":
            return {key: _active.view(module, key, member) for key, member in value.items()}
        return _active.view(module, name, value)


class _GuardingLoader(importlib.machinery.SourceFileLoader):
    def create_module(self, spec: importlib.machinery.ModuleSpec) -> ModuleType:
        return GuardedModule(spec.name)


class _GuardingFinder(importlib.machinery.PathFinder):
    @classmethod
    def find_spec(cls, name: str, path: Any = None, target: Any = None) -> Any:
        spec = super().find_spec(name, path, target) if _within(name, _active.guarded_packages) else None
        if spec and type(spec.loader) is importlib.machinery.SourceFileLoader:
            spec.loader = _GuardingLoader(name, spec.loader.path)
        return spec


def _removed(*args: Any, **kwargs: Any) -> NoReturn:
    # This runs with the globals of the solver that it replaces.
    from autograder.engine.sandbox.restrictions import NotAllowed

    raise NotAllowed("this assignment does not allow the course's reference solvers")


def _functions(thing: Any) -> Iterator[FunctionType]:
    """The functions that make up a function or a class."""
    for member in vars(thing).values() if isinstance(thing, type) else [thing]:
        member = getattr(member, "fget", None) or getattr(member, "__func__", member)
        while isinstance(member, FunctionType):
            if member.__globals__.get("__name__", "").startswith("course."):
                yield member
            member = getattr(member, "__wrapped__", None)


def _names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names_in(constant)


class Restrictions:
    """Worked out once, in the fork server, and applied in each student's process."""

    def __init__(self, allowed: Collection[str] | None, given_names: Collection[str]) -> None:
        self._allowed = allowed or ()
        self._restricted = (SOLVERS,) if allowed is None else BY_LIST_ONLY
        self.guarded_packages = ("course",) if allowed is None else ("course", "scipy")
        self._allowed_objects = {}
        for name in self._allowed:
            with suppress(ImportError, AttributeError, ValueError):
                thing = pkgutil.resolve_name(name)
                self._allowed_objects[id(thing)] = thing
        self._modules = [m for name, m in sys.modules.items() if _within(name, self.guarded_packages)]
        self._unneeded = self._unneeded_solvers(given_names)

    def _unneeded_solvers(self, given_names: Collection[str]) -> list[FunctionType]:
        defined = [
            (name, thing)
            for module in self._modules
            for name, thing in vars(module).items()
            if isinstance(thing, (FunctionType, type)) and _within(thing.__module__, ["course"])
        ]
        needed = {
            *given_names,
            *(name for name, thing in defined if self._is_allowed(thing.__module__, name, thing)),
        }
        size = 0
        while size < len(needed):
            size = len(needed)
            for name, thing in defined:
                if name in needed:
                    needed.update(
                        used for function in _functions(thing) for used in _names_in(function.__code__)
                    )
                    needed.update(base.__name__ for base in getattr(thing, "__mro__", ()))
        kept = {id(thing) for name, thing in defined if name in needed}
        solvers = [
            thing for _, thing in defined if _within(thing.__module__, [SOLVERS]) and id(thing) not in kept
        ]
        return [
            function
            for solver in solvers
            if isinstance(solver, FunctionType)
            for function in _functions(solver)
        ]

    def _is_allowed(self, module: str, name: str, thing: Any) -> bool:
        return id(thing) in self._allowed_objects or _within(f"{module}.{name}", self._allowed)

    def view(self, module: str, name: str, thing: Any) -> Any:
        """What a notebook's code gets when it asks `module` for `name`."""
        if type(thing) is ModuleType and _within(thing.__name__, self.guarded_packages):
            thing.__class__ = GuardedModule
        if not callable(thing) or (isinstance(thing, type) and issubclass(thing, BaseException)):
            return thing
        home = getattr(thing, "__module__", None) or module
        restricted = _within(home, self._restricted) or (
            "scipy" in self._restricted and _within(module, ["scipy"])
        )
        if not restricted or self._is_allowed(module, name, thing) or self._is_allowed(home, name, thing):
            return thing
        return Guard(f"{module}.{name}", thing)

    def apply(self) -> None:
        global _active, _work_folder
        _active, _work_folder = self, str(Path.cwd())
        for function in self._unneeded:
            function.__code__ = _removed.__code__.replace(co_freevars=function.__code__.co_freevars)
        for module in self._modules:
            if type(module) is ModuleType:
                module.__class__ = GuardedModule
        sys.meta_path.insert(0, _GuardingFinder)


_active: Restrictions
_work_folder: str


def course_folder() -> Path:
    return Path(course.__file__).parent
