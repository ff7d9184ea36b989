"""Takes other users' permissions off secret paths while grading goes on, and then puts them back.

Several graders may run at once, so the last one to finish restores the permissions. Each change is first
written to a journal: if a grader is killed, the next one to finish undoes its changes too.
"""

import json
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

if sys.platform == "linux":
    import fcntl

# Bytes of the journal that serve as locks.
EDITING, RELYING = 0, 1


def is_open_to_others(path: Path) -> bool:
    """Whether a user who has no group in common with the owner can reach this path and use it."""
    reachable = all(folder.stat().st_mode & stat.S_IXOTH for folder in path.parents)
    return reachable and bool(path.stat().st_mode & stat.S_IRWXO)


class ClosedPaths:
    """Locks belong to a process, so one process must not have two of these."""

    def __init__(self, journal: Path) -> None:
        self._journal = journal.open("a+", encoding="utf-8")

    @contextmanager
    def _editing(self) -> Iterator[None]:
        fcntl.lockf(self._journal, fcntl.LOCK_EX, 1, EDITING)
        try:
            yield
        finally:
            fcntl.lockf(self._journal, fcntl.LOCK_UN, 1, EDITING)

    def close_to_others(self, paths: Iterable[Path]) -> list[Path]:
        """Return the paths that are still open.

        Only the container's own disk is changed. A mounted folder outlives the container, and so the journal.
        """
        mounts = {Path(each.mountpoint) for each in psutil.disk_partitions(all=True)} - {Path("/")}
        with self._editing():
            fcntl.lockf(self._journal, fcntl.LOCK_SH, 1, RELYING)
            exposed = list(filter(is_open_to_others, paths))
            for path in exposed:
                if mounts.isdisjoint([path, *path.parents]):
                    mode = stat.S_IMODE(path.stat().st_mode)
                    print(json.dumps([str(path), mode]), file=self._journal, flush=True)
                    with suppress(OSError):  # a read-only disk
                        path.chmod(mode & ~stat.S_IRWXO)
            return list(filter(is_open_to_others, exposed))

    def restore(self) -> None:
        """Put every permission back, unless another grader still relies on the changes."""
        with self._editing():
            try:
                fcntl.lockf(self._journal, fcntl.LOCK_EX | fcntl.LOCK_NB, 1, RELYING)
            except OSError:
                pass
            else:
                self._journal.seek(0)
                for line in self._journal:
                    with suppress(OSError, ValueError):  # the path is gone, or a kill cut the line short
                        name, mode = json.loads(line)
                        # A mode that somebody has set since is theirs to keep.
                        if stat.S_IMODE(Path(name).stat().st_mode) == mode & ~stat.S_IRWXO:
                            Path(name).chmod(mode)
                self._journal.truncate(0)
            fcntl.lockf(self._journal, fcntl.LOCK_UN, 1, RELYING)

    def let_go(self) -> None:
        """Close the journal in a forked process. That leaves the parent's locks in place."""
        self._journal.close()
