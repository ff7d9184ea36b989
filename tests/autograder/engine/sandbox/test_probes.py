"""Before grading, the sandbox is tried. Here the fork server is given a sandbox with a fault in it."""

import subprocess
import sysconfig

import pytest
from support.grading import answer, check, needs_sandbox, small, write_source
from typer.testing import CliRunner

from autograder import Grader
from autograder.cli import app
from course.core.errors import CourseError

pytestmark = needs_sandbox
LIBRARIES = sysconfig.get_path("purelib")
GRANTING_NOTHING = """
allow = landlockpy.Ruleset.allow_path
landlockpy.Ruleset.allow_path = lambda rules, path, access: {condition} or allow(rules, path, access)
"""
FAULTS = {
    "no walls for files": (
        "landlockpy.Ruleset.restrict = lambda rules: None",
        "could read a file outside its folder",
    ),
    "no filter": ("seccompy.Filter.load = lambda calls: None", "could change a file's permissions; .*signal"),
    "libraries unreadable": (
        GRANTING_NOTHING.format(condition=f"{LIBRARIES!r}.startswith(str(path))"),
        rf"could not read {LIBRARIES}.*\(Permission denied\).*/mnt/c",
    ),
    "own folder unusable": (
        GRANTING_NOTHING.format(condition="'autograder-' in str(path)"),
        "could not write in its own folder",
    ),
}


def spoil_the_sandbox(monkeypatch, fault):
    popen = subprocess.Popen

    def faulty(command, **options):
        if "-m" not in command:  # the search for libc
            return popen(command, **options)
        python, _, _, module, descriptor = command
        program = (
            f"import landlockpy, runpy, seccompy\n{fault}\nrunpy.run_module({module!r}, run_name='__main__')"
        )
        return popen([python, "-P", "-c", program, descriptor], **options)

    monkeypatch.setattr(subprocess, "Popen", faulty)


@pytest.mark.parametrize(("fault", "cause"), FAULTS.values(), ids=FAULTS)
def test_a_faulty_sandbox_is_refused_with_its_cause(small_source, monkeypatch, fault, cause):
    spoil_the_sandbox(monkeypatch, fault)
    with Grader(small_source) as grader, pytest.raises(CourseError, match=f"failed its own test: .*{cause}"):
        grader.grade_notebook(small().notebook)


def test_init_gives_warning_and_still_says_how_each_test_is_marked(tmp_path, monkeypatch):
    cells = [
        answer("base", "class Base: pass"),
        check("derived", 1, "class Derived(Base): pass\nassert isinstance(Derived(), Base)"),
    ]
    write_source(tmp_path, "classes", cells)
    spoil_the_sandbox(monkeypatch, FAULTS["no filter"][0])
    said = CliRunner().invoke(app, ["init", str(tmp_path / "class"), "--assignments", str(tmp_path)]).stdout
    assert "will refuse to run on this machine. The sandbox failed its own test" in said
    assert "only in one process with the answer: derived." in said and "trust the answer" in said
