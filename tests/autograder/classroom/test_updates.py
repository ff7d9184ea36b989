"""The class takes a newer version of a homework, while its students still hold the older one."""

import itertools
import os
import shutil

import pytest
from nbgrader.apps.api import NbGraderAPI
from support.grading import Copy, answer, check, needs_sandbox, prose, write_source, written
from support.lms import tiny

from autograder.classroom.creation import create_class
from autograder.classroom.grading import grade_class
from autograder.classroom.store.records import read_record
from autograder.classroom.store.submissions import store_submission

DOUBLE = "def double(x):\n    {}\n    ### BEGIN SOLUTION\n    return 2 * x\n    ### END SOLUTION"


def locked(cell, name):
    flags = {"grade": False, "solution": False, "locked": True, "task": False}
    cell.metadata.nbgrader = {"grade_id": name, "schema_version": 3, **flags}
    return cell


def version(new):
    return [
        locked(prose("Read each task with care." if new else "Read each task carefuly."), "intro"),
        locked(answer("a", "import os" if new else "import math, os"), "setup"),
        prose("Double a number, of any kind." if new else "Double a number, of any sort."),
        answer("double", DOUBLE.format('"""Twice x."""' if new else '"""2x."""')),
        check("double_test", 6, "assert double(4) == 8" if new else "assert double(3) == 6"),
        *([check("zero_test", 0, "assert double(0) == 0")] if new else []),
        prose("Explain the parity of the result." if new else "Why is $2x$ even?"),
        *([] if new else [prose("A hint that was later removed.")]),
        written("why", 4, "Two divides it."),
    ]


def update(ta):
    write_source(ta.folder / "newer", "hw3", version(new=True))
    create_class(ta.root, ta.folder / "newer", update=["hw3"])


def mend_in_place(ta):
    write_source(ta.root, "hw3", version(new=True))


def mend_and_release(ta):
    mend_in_place(ta)
    assert NbGraderAPI(config=ta.classroom.config).generate_assignment("hw3")["success"]


@needs_sandbox
@pytest.mark.parametrize("change", [update, mend_in_place, mend_and_release])
def test_the_instructors_rewording_is_not_taken_for_a_students_edit(ta, change):
    write_source(ta.folder / "older", "hw3", version(new=False))
    create_class(ta.root, ta.folder / "older")
    change(ta)
    hw3, old = ta.classroom.coursework("hw3"), version(new=False)
    copies = {
        "blank": Copy(old).bytes(),
        "right": Copy(
            old, {"double": "def double(x):\n    return math.fsum([x, x])", "why": "Mine."}
        ).bytes(),
        "editor": Copy(old).bytes().replace(b"carefuly.", b"carefuly. It is even as 2 divides it."),
    }
    for student, content in copies.items():
        store_submission(hw3, student, {"hw3.ipynb": content})
    grade_class(hw3)
    blank, right, editor = (read_record(hw3, student).result for student in copies)
    assert blank.repairs == right.repairs == []
    assert all(each.blank for each in blank.answers) and [mark.score for mark in blank.marks] == [0, 0, 0]
    assert right.score == 6 and right.answers[1].text == "Mine."
    assert (
        editor.repairs == ["The cell intro was edited, and was restored."] and editor.marks[2].score is None
    )


class Killed(BaseException):
    pass


def hw1_files(folder):
    paths = (path for kind in ("source", "private") for path in folder.glob(f"{kind}/hw1/*"))
    return {path.relative_to(folder): path.read_bytes() for path in paths}


def test_an_update_killed_at_any_rename_leaves_one_whole_version_and_can_be_run_again(
    ta, tmp_path, monkeypatch
):
    ta.run("due hw1 2026-10-01")
    newer, pristine = tmp_path / "newer", shutil.copytree(ta.root, tmp_path / "pristine")
    write_source(newer, "hw1", tiny("assert square(4) == 16"))
    (newer / "private/hw1").mkdir(parents=True)
    (newer / "private/hw1/rubric.md").write_text("Newer.")

    for survived in itertools.count():
        shutil.rmtree(ta.root), shutil.copytree(pristine, ta.root)
        calls = itertools.count()

        def rename(*paths, stock=os.rename, calls=calls, survived=survived):
            if next(calls) == survived:
                raise Killed
            stock(*paths)

        try:
            with monkeypatch.context() as patch:
                patch.setattr(os, "rename", rename), patch.setattr(os, "replace", rename)
                create_class(ta.root, newer, update=["hw1"])
            break
        except Killed:
            ta.run("roster")
        assert hw1_files(ta.root) in (hw1_files(pristine), hw1_files(newer))
        create_class(ta.root, newer, update=["hw1"])
        assert hw1_files(ta.root) == hw1_files(newer) and (ta.root / "release/hw1/hw1.ipynb").is_file()
        (replaced,) = (ta.root / "replaced/hw1").iterdir()
        assert (replaced / "source/hw1.ipynb").read_bytes() == (
            pristine / "source/hw1/hw1.ipynb"
        ).read_bytes()
        assert {path.name for path in replaced.iterdir()} == {"source", "private", "release"}
    assert survived > 8


def test_init_puts_back_a_lost_assignment_that_has_a_due_time(ta):
    ta.run("due hw1 2026-10-01")
    shutil.rmtree(ta.root / "source/hw1")
    create_class(ta.root, ta.folder / "assignments", update=["hw1"])
    assert "hw1 is due" in ta.run("due hw1 2026-10-02")
