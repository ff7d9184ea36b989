"""What an answer may call, of `course` and SciPy. The rest still imports, and fails when called.

A reference solver loses its code, and its file is unreadable. Whatever else is not allowed must go on
working inside the libraries, so it is only guarded.
"""

import pkgutil
import sys
from collections.abc import Collection
from contextlib import suppress
from types import FunctionType
from typing import Any

from autograder.engine.sandbox import guards, removal
from autograder.engine.sandbox.guards import within
from course.checks.rules import LIBRARIES, SOLVERS


class Restrictions:
    """Worked out once, in the fork server, and applied in each student's process."""

    def __init__(self, allowed: Collection[str] | None, given_names: Collection[str]) -> None:
        self._allowed = allowed or ()
        self._restricted = SOLVERS if allowed is None else LIBRARIES
        self._packages = {name.partition(".")[0] for name in self._restricted}
        self._allowed_objects = {}
        for name in self._allowed:
            with suppress(ImportError, AttributeError, ValueError):
                thing = pkgutil.resolve_name(name)
                self._allowed_objects[id(thing)] = thing
        self._modules = [module for name, module in sys.modules.items() if within(name, self._packages)]
        defined = [
            (name, thing)
            for module in self._modules
            for name, thing in vars(module).items()
            if isinstance(thing, (FunctionType, type)) and within(thing.__module__, ["course"])
        ]
        permitted = [name for name, thing in defined if self._is_allowed(thing.__module__, name, thing)]
        self._unneeded = removal.unneeded_solvers(defined, [*given_names, *permitted])

    def _is_allowed(self, module: str, name: str, thing: Any) -> bool:
        return id(thing) in self._allowed_objects or within(f"{module}.{name}", self._allowed)

    def _forbids(self, module: str, name: str, thing: Any) -> bool:
        if not callable(thing) or (isinstance(thing, type) and issubclass(thing, BaseException)):
            return False
        home = getattr(thing, "__module__", None) or module
        restricted = within(home, self._restricted) or (
            "scipy" in self._restricted and within(module, ["scipy"])
        )
        return restricted and not (
            self._is_allowed(module, name, thing) or self._is_allowed(home, name, thing)
        )

    def apply(self) -> None:
        for function in self._unneeded:
            removal.remove(function)
        guards.install(self._forbids, self._packages, self._modules)
