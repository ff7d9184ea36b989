"""Lets nbgrader's own commands work in a class whose path holds characters such as `[`, `?` or `%`.

nbgrader puts the path, unescaped, into file patterns and into the database's address. Nothing is patched for
an ordinary path.
"""

import glob
import os
from contextlib import chdir
from functools import cache
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace
from typing import Any

SEARCHING_MODULES = ("converters.base", "apps.api", "utils", "exchange.default.release_feedback")
_roots: set[str] = set()


def support_path(root: Path) -> None:
    if set(str(root)) & set("*?[%"):
        _roots.add(f"{root}{os.sep}")
        _patch_nbgrader()


def _root_of(path: str) -> str:
    return max((root for root in _roots if path.startswith(root)), key=len, default="")


def _search(pattern: str) -> list[str]:
    """`glob.glob`, with the class's own path taken literally."""
    root = _root_of(pattern)
    return glob.glob(glob.escape(root) + pattern.removeprefix(root))  # noqa: PTH207


@cache
def _patch_nbgrader() -> None:
    for name in SEARCHING_MODULES:
        import_module(f"nbgrader.{name}").glob = SimpleNamespace(glob=_search)  # type: ignore[attr-defined]
    upgrade = import_module("nbgrader.apps.dbapp").DbUpgradeApp
    stock = upgrade.start

    def start(app: Any) -> None:
        """`nbgrader db upgrade` reads the address as a file's name, so it gets a relative one."""
        if not (root := _root_of(app.coursedir.root + os.sep)):
            return stock(app)
        app.coursedir.db_url = "sqlite:///gradebook.db"
        with chdir(root):
            stock(app)

    upgrade.start = start
