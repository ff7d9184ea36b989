"""One stray file never changes how a download is read, and work is never left out in silence."""

import shutil

import pytest
from support.grading import Copy, needs_sandbox
from support.lms import ADA, GUS, JOSE, LMSS, STRANGER, Upload, notebook, tiny

from autograder.classroom.intake.collecting import collect
from autograder.classroom.intake.downloads import read_download
from autograder.classroom.intake.unmatched import unmatched

LAYOUTS = {name: lms.entry for name, lms in LMSS.items()} | {
    "folder": lambda upload: f"{upload.pupil.username}/hw1.ipynb"
}
STRAYS = [
    "notes_2027_02_03.txt",
    "notes_2027_02_03.ipynb",
    "run_1_2_log.txt",
    "old/notes.txt",
    "7-5 - Stan Stranger - Oct 1, 2026 905 PM - notes.txt",
    "Stan Stranger_7_assignsubmission_file_notes.txt",
    "anon_abcde_1_notes.txt",
]


@pytest.mark.parametrize("pupils", [[ADA], [ADA, JOSE]], ids=["one", "two"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_stray_file_changes_nobodys_attempt(ta, tmp_path, layout, pupils):
    coursework, entries = (
        ta.classroom.coursework("hw1"),
        {LAYOUTS[layout](Upload(p, b"")): "{}" for p in pupils},
    )

    def read(files, zipped=True):
        source = ta.zip(files)
        if not zipped:
            shutil.rmtree(tmp_path / "unzipped", ignore_errors=True)
            shutil.unpack_archive(source, source := tmp_path / "unzipped")
        attempts = read_download(coursework, source, tmp_path).attempts
        return {(a.receipt.source, a.receipt.account) for a in attempts if [*a.files] == ["hw1.ipynb"]}

    clean, wrapped = read(entries), {f"hw1 files/{name}": text for name, text in entries.items()}
    assert len(clean) == len(pupils) and {source for source, _ in clean} == {layout}
    for stray in STRAYS:
        assert read(entries | {stray: ""}) == read(entries | {stray: ""}, zipped=False) == clean, stray
        if len(pupils) > 1:
            assert read(wrapped | {stray: ""}) == read(wrapped | {f"hw1 files/{stray}": ""}) == clean, stray


@needs_sandbox
def test_a_loose_notebook_with_answers_waits_for_its_author_and_other_strays_do_not(ta):
    ta.run("roster {}", ta.grade_file([ADA, JOSE, GUS]))
    strays = {"notes_2027_02_03.txt": "", "hw1.ipynb": Copy(tiny(), {}).bytes(), "from gus.ipynb": notebook()}
    said = ta.run("grade hw1 {}", ta.zip({"agood/hw1.ipynb": notebook()} | strays))
    assert "whose they are (2):\n  hw1.ipynb\n  notes_2027_02_03.txt" in said
    (held,) = unmatched(ta.classroom.coursework("hw1"))
    assert f"{held.folder.name} (from gus.ipynb) has answers, but nothing says whose" in ta.refused()
    ta.run(f"match hw1 {held.folder.name} golate")
    ta.run("grade hw1 {}", ta.folder / "download.zip")
    assert ta.export() == {"agood": "16", "jnunez": "0", "golate": "16"}


def test_work_that_cannot_be_opened_is_an_attempt_and_not_an_absence(ta, tmp_path):
    coursework = ta.classroom.coursework("hw1")
    ta.run("roster {}", ta.grade_file([ADA, JOSE, GUS]))
    (folder := tmp_path / "work/agood").mkdir(parents=True)
    (folder / "hw1.ipynb").write_bytes(notebook())
    (folder.parent / "jnunez").symlink_to(folder)
    collect(coursework, folder.parent)
    collect(coursework, ta.zip({"103-555 - Gus O'Late - Oct 1, 2026 905 PM/.hw1.ipynb": notebook()}))
    assert coursework.students() == ["agood", "golate", "jnunez"]
    assert not list(ta.root.glob("submitted/jnunez/hw1/*.ipynb"))


def test_a_run_that_grades_nobody_fails_and_says_why(ta):
    ta.run("roster {}", ta.grade_file([ADA]))
    said = ta.run("grade hw1 {} --no-sandbox", ta.zip([Upload(STRANGER, notebook())]), fails=True)
    assert "999 (Stan Stranger) is not on the roster" in said and "Nobody was graded" in said
    assert len(unmatched(ta.classroom.coursework("hw1"))) == 1


@pytest.mark.parametrize("pupils", [[ADA], [ADA, JOSE, GUS]], ids=["held", "refused"])
def test_a_brightspace_roster_without_names_is_named_as_the_cause(ta, pupils):
    ta.run("roster {}", ta.save([[*row[:2], *row[4:]] for row in ta.lms.rows(pupils)]))
    said = ta.run("grade hw1 {} --no-sandbox", ta.zip([Upload(p, notebook()) for p in pupils]), fails=True)
    assert "the roster has no names" in said and "Last Name and First Name ticked" in said


def test_a_student_number_in_brightspaces_names_needs_no_name_to_match(ta):
    ta.run("roster {}", ta.save([[*row[:2], *row[4:]] for row in ta.lms.rows([ADA, JOSE])]))
    download = ta.zip({"12345-67890 - 0020990102_Pepe Núñez_Oct 1, 2026 905 PM_hw1.ipynb": notebook()})
    assert collect(ta.classroom.coursework("hw1"), download).new == {"jnunez"}
