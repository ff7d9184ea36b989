"""Guards a function by name, where a notebook's code takes it from a module. Inside libraries it still works."""

import importlib.machinery
import sys
from collections.abc import Callable, Collection, Iterable
from pathlib import Path
from types import FrameType, ModuleType
from typing import Any

GIVEN_CELL = "<given cell"  # how the file name of the master's own code begins
Rule = Callable[[str, str, Any], bool]  # whether a module's attribute of some name and value is forbidden

# Set by `install`.
_forbids: Rule
_packages: Collection[str]
_work_folder: str


class NotAllowed(Exception):
    """An answer called something that the assignment does not allow."""


def within(name: str, prefixes: Collection[str]) -> bool:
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
            return {key: _view(module, key, member) for key, member in value.items()}
        return _view(module, name, value)


class _GuardingLoader(importlib.machinery.SourceFileLoader):
    def create_module(self, spec: importlib.machinery.ModuleSpec) -> ModuleType:
        return GuardedModule(spec.name)


class _GuardingFinder(importlib.machinery.PathFinder):
    @classmethod
    def find_spec(cls, name: str, path: Any = None, target: Any = None) -> Any:
        spec = super().find_spec(name, path, target) if within(name, _packages) else None
        if spec and type(spec.loader) is importlib.machinery.SourceFileLoader:
            spec.loader = _GuardingLoader(name, spec.loader.path)
        return spec


def _view(module: str, name: str, thing: Any) -> Any:
    """What a notebook's code gets when it asks `module` for `name`."""
    if type(thing) is ModuleType and within(thing.__name__, _packages):
        thing.__class__ = GuardedModule
    return Guard(f"{module}.{name}", thing) if _forbids(module, name, thing) else thing


def install(forbids: Rule, packages: Collection[str], loaded: Iterable[ModuleType]) -> None:
    """Guard the packages' modules in this process: those already loaded, and any imported later."""
    global _forbids, _packages, _work_folder
    _forbids, _packages, _work_folder = forbids, packages, str(Path.cwd())
    for module in loaded:
        if type(module) is ModuleType:
            module.__class__ = GuardedModule
    sys.meta_path.insert(0, _GuardingFinder)
