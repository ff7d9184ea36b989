"""However a collection is stopped, nothing is exported from it, and a second run finishes it."""

import builtins
import errno
import io
import itertools
import os
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager

import pytest
from support.lms import ADA, GUS, JOSE, NEXT_DAY, STRANGER, Assistant, Upload

from autograder.classroom.grading_run import GradingRun
from autograder.classroom.intake.collecting import collect
from autograder.classroom.intake.roster import Roster
from autograder.classroom.intake.unfinished import refuse_unfinished
from autograder.classroom.term.outcomes import Marks
from course.core.errors import CourseError

NEWER = [Upload(ADA, b"second", NEXT_DAY), Upload(JOSE, b"only"), Upload(STRANGER, b"stranger's")]
WHOLE = {
    "attempts/agood/hw1/1/hw1.ipynb": b"first",
    "submitted/agood/hw1/hw1.ipynb": b"second",
    "submitted/jnunez/hw1/hw1.ipynb": b"only",
    "unmatched/hw1/999/1/hw1.ipynb": b"stranger's",
}


@pytest.fixture
def begun(ta):
    """A class with one finished collection, and a newer download at hand."""
    ta.run("roster {}", ta.grade_file([ADA, JOSE, GUS]))
    collect(hw1(ta), ta.zip([Upload(ADA, b"first")], "first.zip"))
    ta.zip(NEWER)
    return ta


def hw1(ta):
    return ta.classroom.coursework("hw1")


def work(ta):
    paths = [
        path for kind in ("attempts", "submitted", "unmatched") for path in ta.root.glob(f"{kind}/**/*.ipynb")
    ]
    return {path.relative_to(ta.root).as_posix(): path.read_bytes() for path in paths}


@contextmanager
def after_each_change(root, action):
    """Call the action whenever a file under this folder is opened for writing, or is made, moved or deleted."""
    busy = False

    def watched(function, is_change=lambda *_: True):
        def call(path, *arguments, **options):
            nonlocal busy
            result = function(path, *arguments, **options)
            if not busy and str(path).startswith(str(root)) and is_change(*arguments):
                busy = True
                try:
                    action()
                except BaseException:
                    getattr(result, "close", lambda: None)()
                    raise
                finally:
                    busy = False
            return result

        return call

    with pytest.MonkeyPatch.context() as patch:
        for name in ("mkdir", "rename", "replace", "unlink", "rmdir"):
            patch.setattr(os, name, watched(getattr(os, name)))
        for module in (io, builtins):
            patch.setattr(module, "open", watched(module.open, lambda mode="r", *_: "w" in mode))
        yield


def assert_safe_and_resumable(ta, download):
    """Return whether the class knew that it had been interrupted."""
    try:
        refuse_unfinished(hw1(ta))
    except CourseError as refusal:
        with ta.classroom.gradebook() as gradebook:
            marks = Marks(hw1(ta), gradebook, Roster(ta.classroom))
            assert all(marks.outcome(student).status.is_open for student in ("agood", "jnunez", "golate"))
        # What the refusal says to run.
        GradingRun(hw1(ta), download if "DOWNLOAD.zip" in str(refusal) else None, force=True).take_in()
        interrupted = True
    else:
        interrupted = False
    assert (
        work(ta) == WHOLE and not list(ta.root.glob("*collecting*")) and not list(ta.root.glob(".unzipped"))
    )
    return interrupted


def test_a_kill_at_any_point(begun, tmp_path):
    copies, download, coursework = [], begun.folder / "download.zip", hw1(begun)
    keep = lambda: copies.append(shutil.copytree(begun.root, tmp_path / f"{len(copies)}/class").parent)
    with after_each_change(begun.root, keep):
        collect(coursework, download, force=True)
    interrupted = [assert_safe_and_resumable(Assistant(folder), download) for folder in copies]
    assert len(interrupted) > 25 and all(interrupted[1:-1])


@pytest.mark.parametrize("fault", [KeyboardInterrupt(), OSError(errno.ENOSPC, "No space left on device")])
def test_ctrl_c_or_a_full_disk_at_any_point(begun, tmp_path, fault):
    download = begun.folder / "download.zip"
    for point in itertools.count():
        ta = Assistant(shutil.copytree(begun.root, tmp_path / f"{point}/class").parent)
        changes, coursework = itertools.count(), hw1(ta)

        def fail(point=point, changes=changes):
            if next(changes) == point:
                raise fault

        with pytest.raises(type(fault)) as _, after_each_change(ta.root, fail):
            collect(coursework, download, force=True)
            raise fault  # the fault was one that does no harm, or the point is past the end
        assert_safe_and_resumable(ta, download)
        if next(changes) <= point:
            break
    assert point > 25


def interrupt(ta):
    def stop():
        if (ta.root / "attempts").exists():
            raise KeyboardInterrupt

    with after_each_change(ta.root, stop):
        return ta.run("grade hw1 {} --force --no-sandbox", ta.folder / "download.zip", exits=130)


def test_the_commands_say_what_to_run(begun):
    assert "To go on: autograder grade hw1" in interrupt(begun)
    assert "was interrupted" in begun.refused("--partial")
    assert "To finish it: autograder grade hw1" in begun.run("export hw1", fails=True)
    assert "download.zip (from Brightspace): work from 3" in begun.run("grade hw1 --no-sandbox")
    assert work(begun) == WHOLE


# The program, with a Ctrl-C that comes at the first import of a slow library.
INTERRUPTED_START = """
import os, signal, sys
signal.signal(signal.SIGINT, signal.default_int_handler)
pressed = []
def press(event, arguments):
    if event == "import" and arguments[0] in ("numpy", "typer") and not pressed:
        pressed.append(True)
        os.kill(os.getpid(), signal.SIGINT)
sys.addaudithook(press)
from autograder.start import main
main()
"""


@pytest.mark.skipif(not hasattr(signal, "pthread_sigmask"), reason="Ctrl-C cannot be held back here")
def test_ctrl_c_while_the_command_starts_and_another_has_the_class(begun):
    words = [sys.executable, "-c", INTERRUPTED_START, "grade", "hw1", "../download.zip", "--force"]
    with begun.classroom.locked():
        stopped = subprocess.run(words, cwd=begun.root, capture_output=True, text=True, timeout=300)
    assert (stopped.returncode, stopped.stderr) == (130, "")
    assert "To go on: autograder grade hw1" in stopped.stdout
    assert assert_safe_and_resumable(begun, None)


@pytest.mark.parametrize("other", ["download.zip", "other.zip"])
def test_a_download_that_is_gone_is_not_made_up_for_by_one_with_other_students(begun, other):
    interrupt(begun)
    (begun.folder / "download.zip").unlink()
    with pytest.raises(CourseError, match="Give that download again"):
        GradingRun(hw1(begun)).take_in()
    with pytest.raises(CourseError, match="Give that download again"):
        GradingRun(hw1(begun), begun.zip([Upload(GUS, b"")], other)).take_in()
    GradingRun(hw1(begun), begun.zip([*NEWER, Upload(GUS, b"")], "newer.zip"), force=True).take_in()
    assert work(begun).items() > WHOLE.items()


def test_a_refused_download_is_no_interruption(begun):
    with pytest.raises(CourseError, match="cannot be unzipped"):
        collect(hw1(begun), begun.save(b"cut short", "bad.zip"))
    refuse_unfinished(hw1(begun))
