"""Guards a function by name, where a notebook's code takes it from a module. Inside libraries it still works."""

import importlib.machinery
import sys
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from types import FrameType, ModuleType
from typing import Any

GIVEN_CELL = "<given cell"  # how the file name of the master's own code begins
Rule = Callable[[str, str, Any], bool]  # whether a module's attribute of some name and value is forbidden


@dataclass
class _Installed:
    forbids: Rule
    packages: Collection[str]
    work_folder: str  # modules in it are the student's own
    notebook: dict[str, Any] | None  # if given, code with any other globals counts as a library's
    exemptions: list[Callable[[FrameType], bool]] = field(default_factory=list)


_installed: _Installed | None = None


class NotAllowed(Exception):
    """An answer called something that the assignment does not allow."""


def within(name: str, prefixes: Collection[str]) -> bool:
    return any(name == prefix or name.startswith(prefix + ".") for prefix in prefixes)


def public_name(module: str, name: str) -> str:
    """As a student would write it: `scipy.optimize.minimize`, for `scipy.optimize._minimize.minimize`."""
    return f"{'course' if within(module, ['course']) else module.partition('._')[0]}.{name}"


def in_library(frame: FrameType) -> bool:
    """Whether a frame's code is free of the rules, as all but the notebook's and the student's own modules' is."""
    if _installed is None:
        return True
    if _installed.notebook is not None:
        return frame.f_globals is not _installed.notebook
    name, work_folder = frame.f_globals.get("__name__"), _installed.work_folder
    module = sys.modules.get(name) if isinstance(name, str) else None
    home = ModuleType.__getattribute__(module, "__dict__") if isinstance(module, ModuleType) else {}
    if home is frame.f_globals:
        return not (home.get("__file__") or work_folder).startswith(work_folder)
    return any(is_exempt(frame) for is_exempt in _installed.exemptions)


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
        while frame and in_library(frame):
            frame = frame.f_back
        if _installed and not (frame and frame.f_code.co_filename.startswith(GIVEN_CELL)):
            raise NotAllowed(f"this assignment does not allow {name}")
        return target(*args, **kwargs)

    def __getattr__(self, attribute: str) -> Any:
        name, target = self._guarded
        value = getattr(target, attribute)
        return Guard(f"{name}.{attribute}", value) if callable(value) else value

    def __instancecheck__(self, instance: Any) -> bool:
        return isinstance(instance, self._guarded[1])

    def __mro_entries__(self, bases: Any) -> tuple[type]:
        if _installed and not sys._getframe(1).f_code.co_filename.startswith(GIVEN_CELL):
            raise NotAllowed(f"this assignment does not allow {self._guarded[0]}")
        return (self._guarded[1],)

    def __or__(self, other: Any) -> Any:  # in an annotation
        return Any

    __ror__ = __getitem__ = __or__


class GuardedModule(ModuleType):
    def __getattribute__(self, name: str) -> Any:
        value = super().__getattribute__(name)
        if (name.startswith("__") and name != "__dict__") or in_library(_asker(sys._getframe(1))):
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
        spec = (
            super().find_spec(name, path, target)
            if _installed and within(name, _installed.packages)
            else None
        )
        if spec and type(spec.loader) is importlib.machinery.SourceFileLoader:
            spec.loader = _GuardingLoader(name, spec.loader.path)
        return spec


def _view(module: str, name: str, thing: Any) -> Any:
    """What a notebook's code gets when it asks `module` for `name`."""
    assert _installed
    if type(thing) is ModuleType and within(thing.__name__, _installed.packages):
        thing.__class__ = GuardedModule
    return Guard(f"{module}.{name}", thing) if _installed.forbids(module, name, thing) else thing


def loaded_modules(packages: Collection[str]) -> list[ModuleType]:
    return [module for name, module in list(sys.modules.items()) if module and within(name, packages)]


def are_installed() -> bool:
    return _installed is not None


@contextmanager
def installed(
    forbids: Rule,
    packages: Collection[str],
    loaded: Iterable[ModuleType],
    notebook: dict[str, Any] | None = None,
) -> Iterator[None]:
    """Guard the packages' modules in this process: those already loaded, and any imported inside the block."""
    global _installed
    _installed = _Installed(forbids, packages, str(Path.cwd()), notebook)
    for module in loaded:
        if type(module) is ModuleType:
            module.__class__ = GuardedModule
    sys.meta_path.insert(0, _GuardingFinder)
    try:
        yield
    finally:
        _installed = None
        sys.meta_path.remove(_GuardingFinder)
        for module in loaded_modules(packages):
            if type(module) is GuardedModule:
                module.__class__ = ModuleType  # type: ignore[assignment]


@contextmanager
def exempting(is_exempt: Callable[[FrameType], bool]) -> Iterator[None]:
    """Treat some code that belongs to no module as a library's: an example's call, which builds its oracles."""
    exemptions = _installed.exemptions if _installed else []
    exemptions.append(is_exempt)
    try:
        yield
    finally:
        exemptions.pop()
