"""Which libraries a homework's answers may import.

The list is fixed, so that a mark does not depend on what the student's computer or the grader's has installed.
"""

import builtins
import importlib
import importlib.util
import sys
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from types import FrameType, ModuleType
from typing import Any

from course.checks.rules.guards import GIVEN_CELL, NotAllowed, in_library
from course.checks.rules.patching import replaced

#: Every installation of the course has these.
INSTALLED = {
    "course",
    "numpy",
    "scipy",
    "matplotlib",
    "mpl_toolkits",
    "pylab",
    "PIL",
    "IPython",
    "ipywidgets",
}
#: Parts of the standard library that need a screen or Windows, which a grading machine does not have.
DESKTOP_ONLY = {"tkinter", "turtle", "turtledemo", "idlelib", "msvcrt", "winreg", "winsound"}


class LibraryNotAllowed(NotAllowed, ModuleNotFoundError):
    """Also an ImportError, so an answer that falls back on NumPy when a library is missing still works."""


@contextmanager
def limited_imports(also_allowed: Collection[str]) -> Iterator[None]:
    """Refuse a notebook's imports of other libraries. Modules in the current folder are the student's own."""
    allowed = {"__main__", *INSTALLED, *also_allowed, *(sys.stdlib_module_names - DESKTOP_ONLY)}
    folder, plain_import, plain_import_module = Path.cwd(), builtins.__import__, importlib.import_module

    def require_allowed(module: str, importer: FrameType) -> None:
        library = module.partition(".")[0]
        if not library or library in allowed or in_library(importer):
            return
        # Some libraries, such as Pygments, put another object in their module's place, which `in_library` distrusts.
        if (file := importer.f_globals.get("__file__")) and not str(file).startswith(str(folder)):
            return
        if not (importer.f_code.co_filename.startswith(GIVEN_CELL) or _lies_in(folder, library)):
            raise LibraryNotAllowed(
                f"this assignment does not allow the library {library}, as the grader may not have it",
                name=library,
            )

    def import_statement(
        name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> ModuleType:
        # A library's compiled code has no frame of its own, and is known by the empty list that it passes.
        if level == 0 and fromlist != []:
            require_allowed(name, sys._getframe(1))
        return plain_import(name, globals, locals, fromlist, level)

    def import_module(name: str, package: str | None = None) -> ModuleType:
        require_allowed(name, sys._getframe(1))
        return plain_import_module(name, package)

    with (
        replaced(builtins, "__import__", import_statement),
        replaced(importlib, "import_module", import_module),
    ):
        yield


def _lies_in(folder: Path, module: str) -> bool:
    spec = importlib.util.find_spec(module)
    places = [spec.origin, *(spec.submodule_search_locations or ())] if spec else []
    return any(place and Path(place).is_relative_to(folder) for place in places)
