"""Keeps the assignment's data files as the source has them whenever a test runs.

An answer may save over its copy of such a file, but a test may read the file to learn the right result.
"""

import os
import shutil
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path


class DataFiles:
    def __init__(self, names: Iterable[str], originals: Path, work: Path) -> None:
        self._originals, self._work = originals, work
        self._stamps = {name: self._stamp(name) for name in names}

    def _stamp(self, name: str) -> tuple[int, ...]:
        with suppress(OSError):
            # The sandbox cannot set times, so any write moves this one, however coarse the clock.
            os.utime(self._work / name, (0, 0))
        return self._status(name)

    def _status(self, name: str) -> tuple[int, ...]:
        try:
            status = (self._work / name).lstat()
        except OSError:
            return ()
        return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns

    def changed(self) -> frozenset[str]:
        return frozenset(name for name, stamp in self._stamps.items() if self._status(name) != stamp)

    def restore(self) -> None:
        for name in self.changed():
            with suppress(OSError):  # then the file still counts as changed
                (self._work / name).unlink(missing_ok=True)  # the answer may hold the old one open
                shutil.copyfile(self._originals / name, self._work / name)
                self._stamps[name] = self._stamp(name)
