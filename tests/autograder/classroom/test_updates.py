"""The class takes a newer version of a homework, while its students still hold the older one."""

import itertools
import os
import shutil

from support.grading import write_source
from support.lms import tiny

from autograder.classroom.creation import create_class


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
