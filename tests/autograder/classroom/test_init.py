"""`autograder init` on plain assignments, and what the commands say to bad input."""

import pytest
from support.grading import SMALL, answer, check, needs_sandbox, small, write_source
from typer.testing import CliRunner

from autograder.classroom.creation import create_class
from autograder.classroom.store.submissions import store_submission
from autograder.cli import app
from autograder.engine.notebooks.loading import load_assignment
from autograder.engine.sandbox import confinement
from course.core import material


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


def refusal(*arguments):
    result = run(*arguments)
    assert result.exit_code == 1 and len(result.stderr.splitlines()) == 1
    return result.stderr


@pytest.fixture
def classroom(tmp_path, small_source):
    return create_class(tmp_path / "class", small_source.parent.parent)[0]


def test_init_names_the_tests_that_it_cannot_support_or_that_a_blank_passes(tmp_path):
    cells = [
        answer("base", "class Base: pass"),
        check("fine", 1, "assert Base()"),
        check("broken", 1, "assert not Base()"),
        check("empty", 1, "pass"),
    ]
    write_source(tmp_path, "odd", cells)
    said = run("init", tmp_path / "class", "--assignments", tmp_path).stdout
    assert "pass 2 of 3 tests" in said and "Cannot support the test broken" in said
    assert "no answers earns points in the test empty" in said


def test_an_assignments_own_delimiters_keep_its_tests_hidden(tmp_path):
    write_source(tmp_path, "own", [answer("a", "a = 1"), check("t", 1, "# SECRET\nassert a == 1\n# OPEN")])
    (tmp_path / "nbgrader_config.py").write_text(
        "c.ClearHiddenTests.begin_test_delimeter = 'SECRET'\nc.ClearHiddenTests.end_test_delimeter = 'OPEN'\n"
    )
    classroom, _ = create_class(tmp_path / "class", tmp_path)
    assert classroom.coursework("own").assignment.masters[0].cells[1].hidden_lines == {1, 2}
    assert "assert" not in (classroom.root / "release/own/own.ipynb").read_text()


def test_init_again_adds_assignments_and_keeps_what_was_mended(classroom, tmp_path):
    mended = write_source(classroom.root, "steps", SMALL[:5]) / "steps.ipynb"
    before = mended.read_bytes()
    for name in ("steps", "more"):
        write_source(tmp_path / "newer", name, SMALL)
    again, kept = create_class(classroom.root, tmp_path / "newer")
    assert kept == ["steps"] and mended.read_bytes() == before
    assert again.assignment_names() == ["more", "steps"] and again.settings.seed == classroom.settings.seed


def test_init_refuses_bad_input_and_makes_nothing(tmp_path, small_source):
    assert "has no assignment" in refusal("init", tmp_path / "class", "--assignments", tmp_path / "absent")
    (write_source(tmp_path, "torn", SMALL) / "torn.ipynb").write_text('{"cells": [')
    assert "torn.ipynb is not a valid" in refusal("init", tmp_path / "class", "--assignments", tmp_path)
    assert "is not empty" in refusal("init", tmp_path, "--assignments", small_source.parent.parent)
    assert [path.name for path in tmp_path.iterdir()] == ["source"]


def test_grade_refuses_bad_input(classroom, tmp_path):
    assert "not a class folder" in refusal("grade", "steps", "--class", tmp_path)
    assert "It has: steps" in refusal("grade", "stairs", "--class", classroom.root)
    assert "absent" in refusal(
        "grade", "steps", tmp_path / "absent", "--class", classroom.root, "--no-sandbox"
    )


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("format = 1", "format = 2", "newer release"),
        ("cpu_seconds = 30", "cpu_seconds = -1", "`limits.cpu_seconds` should be greater than 0"),
        ("memory_mb", "memory", "`limits.memory` is not a setting"),
        ("[limits]", "[limits", "autograder.toml: Expected ']'"),
    ],
)
def test_bad_settings_are_refused(classroom, old, new, cause):
    path = classroom.root / "autograder.toml"
    path.write_text(path.read_text().replace(old, new))
    assert cause in refusal("grade", "steps", "--class", classroom.root)


@needs_sandbox
def test_with_no_sandbox_only_the_explicit_flag_grades(classroom, monkeypatch):
    monkeypatch.setattr(confinement, "why_unavailable", lambda: "this system is not Linux")
    store_submission(classroom.coursework("steps"), "ada", {"steps.ipynb": small().bytes()})
    assert "--no-sandbox" in refusal("grade", "steps", "--class", classroom.root)
    assert not classroom.coursework("steps").autograded("ada").exists()
    assert "9 / 9" in run("grade", "steps", "--class", classroom.root, "--no-sandbox").stdout


def test_update_takes_the_newer_version_and_keeps_the_classs_own(classroom, tmp_path):
    before = (classroom.root / "source/steps/steps.ipynb").read_bytes()
    write_source(tmp_path / "newer", "steps", SMALL[:5])
    newer = "init", classroom.root, "--assignments", tmp_path / "newer", "--update"
    assert "no assignment 'stairs'" in refusal(*newer, "stairs")
    assert "pass 1 of 1 tests" in run(*newer, "steps").stdout
    assert (classroom.root / "replaced/steps/1/source/steps.ipynb").read_bytes() == before
    assert "Solving" not in (classroom.root / "release/steps/steps.ipynb").read_text()


def test_an_update_that_would_drop_a_marked_question_changes_nothing(marked, tmp_path):
    source = marked.root / "source/hw1/hw1.ipynb"
    before = source.read_bytes()
    write_source(tmp_path / "newer", "hw1", SMALL[:5])
    message = refusal("init", marked.root, "--assignments", tmp_path / "newer", "--update", "hw1")
    assert "people have marked it" in " ".join(message.split())
    assert source.read_bytes() == before


def test_a_command_finds_the_class_from_inside_it(classroom, monkeypatch):
    monkeypatch.chdir(classroom.root / "source/steps")
    assert "steps is due" in run("due", "steps", "2026-10-01").stdout


def test_a_project_has_the_time_that_it_is_promised():
    (project,) = load_assignment(material.ASSIGNMENTS / "source" / "project").masters
    assert "two minutes" in project.cells[0].source and project.cpu_seconds >= 120
