"""Refuses in `course check`, on any system, what the grader's sandbox refuses: other files, programs and the network.

This finds honest slips, such as a path on the student's own computer. It is no defence against a hostile notebook.
"""

import errno
import multiprocessing.synchronize
import os
import site
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NoReturn

from course.core import material

#: Python's audit events for starting a program and for looking up a host.
REFUSED_EVENTS = ("subprocess.Popen", "os.fork", "os.posix_spawn", "os.exec", "socket.getaddrinfo")


def _refuse_processes(*args: Any, **kwargs: Any) -> NoReturn:
    raise PermissionError(errno.EPERM, "The grader lets no answer use other processes or the network")


def imitate_sandbox(usable: Iterable[str | Path]) -> None:
    """From now on this process opens only libraries, and files in the `usable` folders."""
    libraries: list[str | Path] = [
        material.PACKAGE,
        sys.prefix,
        sys.base_prefix,
        *site.getsitepackages(),
        "/usr/share",
        os.devnull,
    ]
    libraries += [entry for entry in sys.path if entry.endswith(("site-packages", "dist-packages"))]
    # Both spellings: a library's files may be links into a cache, and a folder's own path may hold a link.
    places = {
        spell(place) for place in (*usable, *libraries) for spell in (os.path.abspath, os.path.realpath)
    }

    def refuse(event: str, arguments: tuple[Any, ...]) -> None:
        if event in REFUSED_EVENTS:
            _refuse_processes()
        if event == "open" and not isinstance(arguments[0], int):
            path = Path(os.path.abspath(os.fsdecode(arguments[0])))  # noqa: PTH100
            if not any(path.is_relative_to(place) for place in places):
                raise PermissionError(errno.EACCES, "The grader will not have this file", str(path))

    os.system = lambda command: -1  # in the sandbox it fails without raising
    multiprocessing.synchronize.SemLock.__init__ = _refuse_processes  # type: ignore[method-assign]
    sys.addaudithook(refuse)
