"""Before grading, the sandbox is tried. Here the fork server is given a sandbox with a fault in it."""

import subprocess
import sysconfig

import pytest
from support.grading import needs_sandbox, small

from autograder import Grader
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


@pytest.mark.parametrize(("fault", "cause"), FAULTS.values(), ids=FAULTS)
def test_a_faulty_sandbox_is_refused_with_its_cause(small_source, monkeypatch, fault, cause):
    popen = subprocess.Popen

    def faulty(command, **options):
        python, _, _, module, descriptor = command
        program = (
            f"import landlockpy, runpy, seccompy\n{fault}\nrunpy.run_module({module!r}, run_name='__main__')"
        )
        return popen([python, "-P", "-c", program, descriptor], **options)

    monkeypatch.setattr(subprocess, "Popen", faulty)
    with Grader(small_source) as grader, pytest.raises(CourseError, match=f"failed its own test: .*{cause}"):
        grader.grade_notebook(small().notebook)
