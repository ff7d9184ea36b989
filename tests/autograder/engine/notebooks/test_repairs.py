"""Right work gets its marks, whatever has happened to the notebook on its way."""

import io
import json
import random
import zipfile

import nbformat
import pytest
from support.grading import (
    FULL,
    RIGHT,
    SMALL,
    Copy,
    answer,
    check,
    code,
    given,
    needs_sandbox,
    printed,
    prose,
    scores,
    small,
    write_source,
)

from autograder import Grader

pytestmark = needs_sandbox


def written_answer(result):
    return next(each for each in result.answers if each.name == "why")


def assert_whole(result, *, repaired=True):
    assert not result.flags and scores(result) == FULL
    assert RIGHT["why"] in written_answer(result).text and result.marks[-1].score is None
    assert bool(result.repairs) == repaired
    notebook = nbformat.from_dict(result.notebooks["steps"])
    nbformat.validate(notebook)
    ids = [cell.metadata.nbgrader.grade_id for cell in notebook.cells if "nbgrader" in cell.metadata]
    assert sorted(ids) == sorted(cell.metadata.nbgrader.grade_id for cell in SMALL if cell.metadata)


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def test_an_intact_notebook_needs_no_repair(grade):
    assert_whole(grade(small()), repaired=False)


def test_a_blank_notebook_gets_zero_and_needs_no_marker(grade):
    result = grade(Copy(SMALL))
    assert [mark.score for mark in result.marks] == [0] * 4 and not result.flags
    assert all(each.blank for each in result.answers)


@pytest.mark.parametrize("name", ["solve", "solve_test", "setup", "why"])
def test_a_duplicated_cell(grade, name):
    copy = small()
    assert_whole(grade(copy.add(copy[name], after=name)))


@pytest.mark.parametrize(
    ("first", "second", "below", "score"),
    [
        ("wrong", "right", "solve", 3),
        ("right", "wrong", "solve", 0),
        ("wrong", "right", "why", 3),
        ("right", "wrong", "solve_test", 3),
    ],
)
def test_the_last_definition_counts_as_in_run_all(grade, first, second, below, score):
    texts = {"right": RIGHT["solve"], "wrong": "def solve(A, b): return b + 9"}
    copy = small(solve=texts[first]).add(answer("solve", texts[second]), after=below)
    assert scores(grade(copy)) == FULL | {"solve_test": score}


@pytest.mark.parametrize("stripped", [False, True], ids=["with ids", "stripped"])
@pytest.mark.parametrize("harm", ["deleted", "edited", "moved up", "moved down"])
@pytest.mark.parametrize("name", ["setup", "solve_test"])
def test_a_locked_cell_that_was_harmed(grade, name, harm, stripped):
    copy = small()
    if harm == "edited":
        copy[name].source = copy[name].source.replace("2.0", "3.0")
    else:
        cell = copy.remove(name)
        if harm != "deleted":
            copy.cells.insert(0 if harm == "moved up" else len(copy.cells), cell)
    only_past_the_title = (name, harm) == ("setup", "moved up") and not stripped
    assert_whole(grade(copy.strip() if stripped else copy), repaired=not only_past_the_title)


@pytest.mark.parametrize("name", ["setup", "double_test", "solve_test"])
def test_a_helper_put_into_a_locked_cell_is_kept(grade, name):
    copy = small(solve="def solve(A, b): return inv(A) @ b")
    copy[name].source = f"from numpy.linalg import inv\n{copy[name].source}"
    assert_whole(grade(copy))


@pytest.mark.parametrize("below", ["setup", "solve", "solve_test", "why"])
def test_a_helper_in_an_added_cell(grade, below):
    copy = small(solve="def solve(A, b): return invert(A) @ b")
    assert scores(grade(copy.add("def invert(A): return np.linalg.inv(A)", after=below))) == FULL


@pytest.mark.parametrize("keep_stub", [True, False])
@pytest.mark.parametrize("below", ["solve", "why"])
def test_an_answer_in_an_added_cell(grade, below, keep_stub):
    copy = Copy(SMALL, {name: text for name, text in RIGHT.items() if name != "solve"}).add(
        RIGHT["solve"], after=below
    )
    if not keep_stub:
        copy.remove("solve")
    result = grade(copy)
    assert scores(result) == FULL and result.answers[1].text == RIGHT["solve"]


def test_an_answer_may_use_what_a_visible_test_has_made(grade):
    result = grade(small().add("print(A.shape, f.grad(np.ones(2)))", after="descend_test"))
    assert printed(result) == "(2, 2) [0. 0.]\n"


def test_scratch_work_after_a_test_cannot_spoil_it(grade):
    assert_whole(grade(small().add("del double\nSCALE = None", after="double_test")), repaired=False)


@pytest.mark.parametrize("seed", range(5))
def test_cells_in_any_order(grade, seed):
    copy = small()
    random.Random(seed).shuffle(copy.cells)
    assert_whole(grade(copy))


@pytest.mark.parametrize(
    ("name", "kind"), [("solve", "markdown"), ("solve", "raw"), ("why", "code"), ("why", "raw")]
)
def test_an_answer_whose_type_was_changed(grade, name, kind):
    copy = small()
    copy[name].cell_type = kind
    assert_whole(grade(copy))


def test_a_written_answer_in_a_cell_beside_the_empty_one(grade):
    assert_whole(grade(small(why="YOUR ANSWER HERE").add(prose(RIGHT["why"]), after="why")))


@pytest.mark.parametrize("place", ["the question", "the title", "a cell far away", "nowhere"])
def test_a_written_answer_that_cannot_be_found_goes_to_a_person(grade, place):
    copy = small(why="YOUR ANSWER HERE")
    if place == "nowhere":
        copy.remove("why")
    elif place == "a cell far away":
        copy.add(prose(RIGHT["why"]), after="setup")
    else:
        copy.cells[-2 if place == "the question" else 0].source += f"\n\n{RIGHT['why']}"
    assert grade(copy).marks[-1].score is None


@pytest.mark.parametrize("name", ["proofs.pdf", "photos/page 1.heic", "proofs.ipynb"])
def test_a_written_answer_may_be_in_another_file_so_the_marker_is_told_of_it(small_grader, name):
    content = Copy([prose(RIGHT["why"])]).bytes() if name.endswith(".ipynb") else b"\xff"
    result = small_grader.grade({"a/steps.ipynb": small(why="YOUR ANSWER HERE").bytes(), name: content})
    assert scores(result) == FULL and result.marks[-1].score is None
    assert name in result.notebooks["steps"]["cells"][0]["source"]


def test_scratch_code_a_module_and_the_given_data_are_no_written_answer(tmp_path):
    copy = small(why="YOUR ANSWER HERE").add("1 + 1", after="setup")
    files = {"steps.ipynb": copy.bytes(), "helpers.py": b"x = 1", "data.csv": b"1"}
    with Grader(write_source(tmp_path, "steps", SMALL, files={"data.csv": "1"})) as grader:
        assert grader.grade(files).marks[-1].score == 0


def test_stripped_metadata(grade):
    assert_whole(grade(small().add("scratch = 1", after="double").strip()))


def test_ids_that_an_editor_numbered_afresh_do_not_mislead(grade):
    copy = small()
    ids = [cell.id for cell in copy.cells]
    copy.strip().cells.insert(0, code("mine = 1"))
    for cell, shifted in zip(copy.cells, ids, strict=False):
        cell.id = shifted
    assert_whole(grade(copy))


def test_only_the_answers_in_a_new_notebook(grade):
    copy = small()
    copy.cells[:] = [code(RIGHT[name]) for name in ("descend", "solve", "double")]
    assert scores(grade(copy)) == FULL


def test_saved_by_colab(grade):
    copy = small()
    copy.notebook.update(nbformat_minor=0, metadata={"colab": {"provenance": []}})
    for cell in copy.cells:
        cell.metadata = {"id": cell.pop("id"), "colab": {}}
        cell.source = cell.source.splitlines(keepends=True)
    assert_whole(grade(copy), repaired=False)


def test_saved_by_vs_code_with_another_kernel(grade):
    copy = small()
    copy.notebook.metadata.kernelspec = {"name": "conda-env-base-py", "display_name": ".venv"}
    for cell in copy.cells:
        cell.metadata.vscode = {"languageId": "python"}
    assert_whole(grade(copy), repaired=False)


NOTEBOOK = small().bytes()
SAVED = {
    "BOM": b"\xef\xbb\xbf" + NOTEBOOK,
    "CRLF": NOTEBOOK.replace(b"\n", b"\r\n").replace(b"\\n", b"\\r\\n"),
    "UTF-16": NOTEBOOK.decode().encode("utf-16"),
    "half a character": NOTEBOOK.replace(b"the last.", b"the last. \\ud83d"),
}
PACKED = {
    "renamed": {"Steps (1) final.IPYNB": NOTEBOOK},
    "as text": {"steps.ipynb.txt": NOTEBOOK},
    "in a folder": {
        "work/week 1/steps.ipynb": NOTEBOOK,
        "work/.ipynb_checkpoints/steps-checkpoint.ipynb": b"{",
    },
    "in a zip": {"a.zip": zipped({"a/steps.ipynb": NOTEBOOK, "__MACOSX/a/._steps.ipynb": b"\0"})},
    "in two zips": {"a.zip": zipped({"b.zip": zipped({"b\\steps.ipynb": NOTEBOOK})})},
    "twice": {"steps.ipynb": NOTEBOOK, "steps copy.ipynb": NOTEBOOK},
    "beside the blank one": {"steps.ipynb": Copy(SMALL).bytes(), "mine.ipynb": NOTEBOOK},
    "beside notes": {
        "steps.ipynb": NOTEBOOK,
        "notes.ipynb": Copy([code("z = 1")]).bytes(),
        "steps.pdf": b"%PDF",
    },
}


@pytest.mark.parametrize("content", SAVED.values(), ids=SAVED)
def test_however_it_was_saved(small_grader, content):
    assert_whole(small_grader.grade({"steps.ipynb": content}), repaired=False)


@pytest.mark.parametrize("files", PACKED.values(), ids=PACKED)
def test_however_it_was_packed(small_grader, files):
    assert_whole(small_grader.grade(files))


def test_a_students_own_module_is_found(small_grader):
    notebook = small(double="from helpers import twice as double").bytes()
    files = {"a.zip": zipped({"a/steps.ipynb": notebook, "a/helpers.py": "def twice(x): return 2 * x"})}
    files["a.zip/a/" + "long" * 100] = b""
    assert scores(small_grader.grade(files)) == FULL


def test_pictures_in_a_written_answer_reach_the_marker(small_grader):
    copy = small(why='![a](attachment:a.png) <img src="./my%20b.png" width=9>')
    copy["why"].attachments = {"a.png": {"image/png": "iVBORw=="}, "c.svg": {"image/svg+xml": "PHN2Zz4="}}
    result = small_grader.grade({"steps.ipynb": copy.bytes(), "my b.png": b"\x89PNG"})
    shown = result.notebooks["steps"]["cells"][-1]
    assert shown["source"] == "![a](attachment:a.png) ![picture](data:image/png;base64,iVBORw==)"
    assert shown["attachments"] == {"a.png": {"image/png": "iVBORw=="}}


def other_homework(*ids):
    cells = [prose("# Sorting\n\nAnother week's tasks."), given(ids[0], SMALL[1].source)]
    return Copy(
        [*cells, answer(ids[1], "x"), check(ids[2], 1, "assert order([])")], {ids[1]: "def order(v): 1"}
    )


UNREADABLE = {
    "cut short": ({"steps.ipynb": NOTEBOOK[:900]}, "cut short"),
    "empty file": ({"steps.ipynb": b""}, "is empty"),
    "a PDF": ({"steps.pdf": b"%PDF-1.7\xff"}, "only steps.pdf"),
    "a renamed PDF": ({"steps.ipynb": b"%PDF-1.7\xff"}, "is a PDF"),
    "a web page": ({"steps.ipynb": b"<!DOCTYPE html>"}, "is a web page"),
    "other JSON": ({"steps.ipynb": b"[1]"}, "not a notebook"),
    "deep JSON": ({"steps.ipynb": b"[" * 100_000}, "not a notebook"),
    "no cells": ({"steps.ipynb": b'{"cells": []}'}, "does not look like"),
    "odd cells": ({"steps.ipynb": b'{"cells": [1, {"source": 2, "metadata": []}]}'}, "does not look like"),
    "another homework": ({"steps.ipynb": other_homework("setup", "a", "b").bytes()}, "another assignment"),
    "one with the same ids": (
        {"steps.ipynb": other_homework("setup", "double", "double_test").bytes()},
        "another assignment",
    ),
    "two versions": ({"steps.ipynb": NOTEBOOK, "b.ipynb": small(double="1").bytes()}, "different versions"),
    "nothing": ({}, "is empty"),
    "a broken zip": ({"a.zip": zipped({"steps.ipynb": NOTEBOOK})[:100]}, "cannot be unzipped"),
    "a zip bomb": ({"a.zip": zipped({"steps.ipynb": bytes(3 * 2**20)})}, "limit of 2 MB"),
    "too many cells": ({"steps.ipynb": json.dumps({"cells": [{}] * 2001}).encode()}, "2000 cells"),
}


@pytest.mark.parametrize(("files", "cause"), UNREADABLE.values(), ids=UNREADABLE)
def test_what_cannot_be_read_is_flagged_and_gets_no_mark(small_grader, files, cause):
    result = small_grader.grade(files)
    assert len(result.flags) == 1 and cause in result.flags[0]
    assert [mark.score for mark in result.marks] == [None] * 4
