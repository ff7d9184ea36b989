"""Runs a student's cells and the visible checks in a new process, under the grader's rules.

As in the grader, a statement that hangs or kills Python is left out, and the process starts again.
"""

import multiprocessing
import os
import sys
import tempfile
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count
from multiprocessing.connection import Connection
from pathlib import Path
from threading import Thread
from time import monotonic
from typing import Any, NamedTuple

from course.checks import visible
from course.checks.failure import CheckFailed
from course.checks.rules.guards import GIVEN_CELL
from course.checks.rules.restrictions import Restrictions
from course.checks.rules.walls import imitate_sandbox
from course.checks.stored import Examples
from course.core.errors import CourseError
from course.tools.shared.files import write


@dataclass(frozen=True)
class RunCell:
    source: str
    given: bool  # provided by the homework, and so free of the rules for answers


@dataclass(frozen=True)
class CheckTask:
    task: str
    #: A task is checked again only if it has failed so far. With this set, only if it was not even defined.
    only_if_undefined: bool = False
    #: Whether it is checked again after it hung or killed Python.
    even_if_stopped: bool = True


@dataclass(frozen=True)
class Ran:
    """What became of one action. If it raised, `error` is the exception's name; `fault` says what went wrong."""

    fault: str = ""
    error: str = ""
    reuses_array: bool = False

    @property
    def failed(self) -> bool:
        return bool(self.error or self.fault)


@dataclass
class Trial:
    actions: list[RunCell | CheckTask]
    examples: Examples
    given_names: set[str]
    files: dict[str, Path]
    #: By the index of its action, the statement that hung or killed Python in an earlier process, and how.
    stopped: dict[int, tuple[int, Ran]] = field(default_factory=dict)

    def run(self, timeout: float) -> dict[int, Ran]:
        """What became of each action that was needed, by its index. `timeout` is the seconds that one may take."""
        while (results := self._attempt(timeout)) is None:
            pass
        return results

    def _attempt(self, timeout: float) -> dict[int, Ran] | None:
        # Away from the student's other files, which are not handed in.
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            for name, file in self.files.items():
                write(Path(folder, name), file.read_bytes())
            context = multiprocessing.get_context("spawn")
            ours, theirs = context.Pipe(duplex=False)
            process = context.Process(target=_serve, args=(self, folder, theirs), daemon=True)
            with ours:
                with theirs:
                    process.start()
                try:
                    return self._follow(ours, timeout)
                finally:
                    process.kill()
                    process.join()

    def _follow(self, events: Any, timeout: float) -> dict[int, Ran] | None:
        """Collect a process's results. If it hangs or dies, note where, and return None."""
        results: dict[int, Ran] = {}
        index, statement, deadline = None, -1, None
        try:
            while events.poll(None if deadline is None else max(0, deadline - monotonic())):
                event, value = events.recv()
                if event == "begin":
                    index, statement, deadline = value, -1, monotonic() + timeout
                elif event == "statement":
                    statement = value
                elif event == "ran" and index is not None:
                    results[index] = value
                else:
                    return results
            fault = f"It was still running after {timeout:g} s. Is there a loop with no end?"
        except (EOFError, OSError):
            fault = "It stopped Python itself. Does it use up the memory?"
        if index is None:
            raise CourseError("Python could not start the check. Run `course doctor` to see what is missing.")
        # Stopped twice, a cell has no one statement to blame, and is left out whole.
        self.stopped[index] = -1 if index in self.stopped else statement, Ran(fault)
        return None


class _Try(NamedTuple):
    failed: bool
    was_defined: bool
    was_stopped: bool


def _is_needed(check: CheckTask, last: _Try | None) -> bool:
    if last is None:
        return True
    if (last.was_defined and check.only_if_undefined) or (last.was_stopped and not check.even_if_stopped):
        return False
    return last.failed


def _serve(trial: Trial, folder: str, events: Connection) -> None:
    """The new process."""
    from course.checks.shell import SubmissionShell  # slow to import, and only this process needs it

    Thread(target=_exit_with_parent, daemon=True).start()
    _move_in(folder)
    shell = SubmissionShell.create()
    restrictions = Restrictions(trial.examples.allowed, trial.given_names, is_homework=True)
    restrictions.apply()
    last_tries: dict[str, _Try] = {}
    for index, action in enumerate(trial.actions):
        stop_at, stopped = trial.stopped.get(index, (sys.maxsize, None))
        if isinstance(action, CheckTask) and not _is_needed(action, last_tries.get(action.task)):
            continue
        events.send(("begin", index))
        sys.stdout = sys.stderr = Path(os.devnull).open("w", encoding="utf-8", errors="replace")  # noqa: SIM115
        if isinstance(action, CheckTask):
            ran = stopped or _check(action.task, shell.user_ns, trial.examples)
            last_tries[action.task] = _Try(ran.failed, action.task in shell.user_ns, bool(stopped))
        else:
            ran = Ran() if stop_at < 0 else _run_cell(shell, action, index, stop_at, events)
        sys.modules["matplotlib.pyplot"].close("all")
        events.send(("ran", stopped or ran))
    events.send(("done", None))


def _run_cell(shell: Any, cell: RunCell, index: int, stop_at: int, events: Connection) -> Ran:
    statements: Iterator[int] = count()

    def may_start() -> bool:
        events.send(("statement", number := next(statements)))
        return number != stop_at

    name = f"{GIVEN_CELL if cell.given else '<student cell'} {index}>"
    error = shell.execute(cell.source, name, may_start, keep_going=cell.given)
    if isinstance(error, SyntaxError):
        return Ran(f"{error.msg} (line {error.lineno})", type(error).__name__)
    return Ran() if error is None else Ran(str(error), type(error).__name__)


def _check(task: str, notebook: dict[str, Any], examples: Examples) -> Ran:
    try:
        return Ran(reuses_array=visible.check_by_name(task, notebook, examples))
    except CheckFailed as failure:
        return Ran(str(failure), type(failure).__name__)


def _exit_with_parent() -> None:
    """Or an endless loop would outlive a command that was killed."""
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(1)


def _move_in(folder: str) -> None:
    """Work in `folder`, with no screen, no keyboard and no GPU, as a grading process does."""
    os.environ.update(MPLBACKEND="agg", COURSE_DEVICE="cpu", IPYTHONDIR=str(Path(folder, ".ipython")))
    warnings.simplefilter("ignore")
    import matplotlib.pyplot  # before the walls go up, as it may need to search for fonts

    os.chdir(folder)
    sys.path.insert(0, str(Path.cwd()))
    tempfile.tempdir = folder
    nothing = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(nothing, stream)
    imitate_sandbox([folder, matplotlib.get_cachedir()])
