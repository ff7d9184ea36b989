"""What `autograder grade` says."""

import shutil

from support.grading import write_source
from support.lms import ADA, GUS, NEXT_DAY, Upload, notebook, tiny
from typer.testing import CliRunner

from autograder.classroom import grading
from autograder.cli import app


def test_work_that_earns_nothing_is_not_put_before_a_marker(graded):
    late = Upload(GUS, notebook(why="Because."), NEXT_DAY.replace(day=3))
    said = graded.run("grade hw1 {}", graded.zip([late]))
    assert "await a marker: 1." in said and " late\n" in said
    graded.run("extend hw1 golate --days 2")
    assert "await a marker: 2." in graded.run("grade hw1 --student golate")


def test_it_notices_when_the_students_got_a_version_that_the_class_never_had(graded):
    assert "same repair" not in graded.run("grade hw1")
    cells = tiny()
    cells[2].source = "assert double(4) == 8"
    write_source(graded.root, "hw1", cells)
    assert "same repair" not in graded.run("grade hw1")  # release/ still has the students' version
    shutil.rmtree(graded.root / "release")
    assert "3 submissions needed the same repair" in graded.run("grade hw1 --force")


def test_ctrl_c_says_how_to_go_on(graded, monkeypatch):
    def interrupt(*arguments, **options):
        raise KeyboardInterrupt

    monkeypatch.setattr(grading, "open_pool", interrupt)
    monkeypatch.chdir(graded.root)
    result = CliRunner().invoke(app, ["grade", "hw1", "--force"])
    assert result.exit_code and "What was graded is kept. To go on: autograder grade hw1\n" in result.output
    # `grade hw1` would take in more students than were asked for.
    result = CliRunner().invoke(app, ["grade", "hw1", "--force", "--student", ADA.username])
    assert result.exit_code and "To go on: run the same command again\n" in result.output
