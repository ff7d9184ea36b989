"""The entry point of the `autograder` command."""

import atexit
import gc
import sys
from types import SimpleNamespace
from typing import Any

from autograder.ctrl_c import hold_ctrl_c


def main() -> None:
    hold_ctrl_c()  # before any slow import
    gc.set_threshold(300_000)  # importing, and reading a class, make many objects and no garbage
    atexit.register(gc.freeze)  # or the exit would spend half a second collecting them
    _skip_unused_imports()
    from autograder.cli import app

    app()


def _skip_unused_imports() -> None:
    """Together these would take over half of a command's start."""
    modules: dict[str, Any] = sys.modules
    # jsonschema, which nbformat imports, would build a parser for IRIs that no notebook needs. It goes without
    # one that cannot be imported.
    modules.setdefault("rfc3987_syntax", None)
    # Importing nbgrader imports its Jupyter extensions, and through them all its apps. No command serves those.
    for extension in ("assignment_list", "course_list", "validate_assignment", "formgrader"):
        unused = SimpleNamespace(load_jupyter_server_extension=None)
        modules.setdefault(f"nbgrader.server_extensions.{extension}", unused)
