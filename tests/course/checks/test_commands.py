"""`course check` on notebooks as students leave them, and `course release`'s refusals."""

import json
import shutil
import sys

import nbformat
import pytest
import typer
from nbformat.v4 import new_code_cell, new_notebook

from course.checks import load_tasks
from course.cli.instructor import release
from course.cli.student import check
from course.errors import CourseError
from course.jupyter.notebooks import read, with_answers
from course.material import ASSIGNMENTS

BLANK = read(ASSIGNMENTS / "release/hw0/hw0.ipynb")
RIGHT = {name: task.source() for name, task in load_tasks(ASSIGNMENTS / "private/hw0").items()}


def test_check_passes_right_answers_amid_clutter_and_changes_nothing(tmp_path, capsys):
    notebook = with_answers(BLANK, RIGHT | {"descend_check": "", "squared_error_check": "assert False"})
    notebook.cells[2:2] = [new_code_cell(text) for text in ("exit()", "input()", "%time 1", "print('[red]')")]
    for cell in notebook.cells:
        cell.metadata = {}
        del cell["id"]
    path = tmp_path / "my homework (1).ipynb"
    path.write_bytes(saved := json.dumps(notebook, indent=1).replace("\n", "\r\n").encode("utf-8-sig"))
    check(path)
    out = capsys.readouterr().out
    assert "3 of 3 tasks pass" in out and "begins `input()` failed" in out
    assert path.read_bytes() == saved and list(tmp_path.iterdir()) == [path]


def test_check_charges_a_hang_or_a_crash_to_its_own_task(tmp_path, capsys):
    answers = {
        "squared_error": "def squared_error(X, y, w):\n    import os\n    os._exit(0)",
        "descend": "def descend(f, x, *, step):\n    while True:\n        pass",
    }
    nbformat.write(with_answers(BLANK, RIGHT | answers), path := tmp_path / "hw0.ipynb")
    with pytest.raises(typer.Exit) as ended:
        check(path, timeout=8)
    assert ended.value.exit_code == 1
    assert capsys.readouterr().out.splitlines() == [
        "FAIL squared_error: It stopped Python itself.",
        "pass squared_error_grad",
        "FAIL descend: It was still running after 8 s. Is there a loop with no end?",
        "1 of 3 tasks pass their visible checks.",
    ]


def test_check_says_what_is_wrong_with_each_answer(tmp_path, capsys):
    answers = {
        "squared_error": "def squared_error(:",
        "squared_error_grad": "squared_error_grad = lambda X, y, w: w",
    }
    nbformat.write(with_answers(BLANK, answers), path := tmp_path / "hw0.ipynb")
    with pytest.raises(typer.Exit):
        check(path)
    out = capsys.readouterr().out
    for words in (
        "failed. SyntaxError",
        "'squared_error' is not defined",
        "expected: [",
        "descend is not written yet",
    ):
        assert words in out


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"", "not a valid notebook"),
        (b"[1]", "not a valid notebook"),
        (b'{"nbformat": 4}', "not a valid notebook"),
        (b"%PDF-1.7\xff\xfe", "not a valid notebook"),
        (nbformat.writes(new_notebook()).encode(), "has no checks"),
    ],
)
def test_check_refuses_what_is_no_homework(tmp_path, content, words):
    path = tmp_path / "hw0.ipynb"
    path.write_bytes(content)
    with pytest.raises(CourseError, match=words):
        check(path)


def test_release_refuses_an_unknown_homework_or_folder(tmp_path):
    with pytest.raises(CourseError, match="no homework hw99"):
        release(["hw99"], ASSIGNMENTS)
    with pytest.raises(CourseError, match="--assignments"):
        release(None, tmp_path)


@pytest.mark.parametrize(
    ("file", "old", "new", "words"),
    [
        (
            "private/hw0/hw0_tasks/descend.py",
            '"x + f"',
            '"x - 1 * f"',
            "'wrong sign' passes every fixed case",
        ),
        (
            "private/hw0/hw0_tasks/descend.py",
            '{"x - f": "x + f"}',
            '{"x = x - ": "x -= "}',
            "looks just like",
        ),
        ("private/hw0/hw0_tasks/descend.py", "* step", "* step / 2", "the private answer fails"),
        ("private/hw0/hw0_tasks/descend.py", "MISTAKES", "SLIPS", "must define MISTAKES"),
        ("source/hw0/hw0.ipynb", "### END SOLUTION", "", "cannot be released"),
        ("source/hw0/hw0.ipynb", '"grade_id": "descend"', '"grade_id": "other"', "has no answer cell"),
    ],
)
def test_release_refuses_a_faulty_homework_and_writes_nothing(tmp_path, monkeypatch, file, old, new, words):
    for part in "source/hw0", "private/hw0":
        shutil.copytree(ASSIGNMENTS / part, tmp_path / part, ignore=shutil.ignore_patterns("__pycache__"))
    path = tmp_path / file
    path.write_text(path.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")
    # Put the copy's tasks in the place of the real ones, which are already imported.
    monkeypatch.syspath_prepend(tmp_path / "private/hw0")
    for name in [name for name in sys.modules if name.startswith("hw0_tasks")]:
        monkeypatch.delitem(sys.modules, name)
    with pytest.raises(CourseError, match=words):
        release(None, tmp_path)
    assert not (tmp_path / "release").exists()
