"""Gradescope's export of submissions through `grade`, and its scores through `import`."""

import zipfile
from dataclasses import replace

import pytest
from support.gradescope import export, scores
from support.grading import needs_sandbox
from support.lms import ADA, DUE, GUS, JOSE, NEXT_DAY, ON_TIME, STRANGER, TWINS, Upload, notebook

from autograder.classroom.intake.collecting import collect
from autograder.classroom.intake.roster import Roster
from autograder.classroom.intake.unmatched import unmatched
from course.core.errors import CourseError

METADATA = "assignment_77_export/submission_metadata.yml"
EVERYONE = [ADA, JOSE, GUS, *TWINS]
ON_THE_DOT = "00:00:00"


def collected(ta, files):
    hw1 = ta.classroom.coursework("hw1")
    assert collect(hw1, ta.zip(files)).loose == []
    return hw1


@needs_sandbox
def test_an_export_is_graded_with_its_times_groups_and_namesakes(ta):
    uploads = [
        Upload(ADA, notebook()),
        Upload(GUS, notebook(), NEXT_DAY),
        Upload(TWINS[1], notebook(double="x"), ON_TIME.replace(hour=23, minute=59)),
    ]
    ta.run(f"due hw1 '{DUE}'")
    download = ta.zip(export(uploads, partners={ADA: [JOSE]}))
    assert "(from Gradescope): work from 4" in ta.run(
        "grade hw1 {} --roster {}", download, ta.grade_file(EVERYONE)
    )
    assert ta.export() == {"agood": "16", "jnunez": "16", "golate": "0", "ntwin1": "0", "ntwin2": "10"}


def test_an_older_submission_that_is_made_active_counts_from_the_next_export(ta):
    def exported(day, upload):
        with zipfile.ZipFile(path := ta.folder / f"{day}.zip", "w") as archive:
            for name, content in export([upload]).items():
                archive.writestr(zipfile.ZipInfo(name, (2026, 10, day, 12, 0, 0)), content)
        return path

    hw1 = ta.classroom.coursework("hw1")
    first, second = Upload(ADA, notebook()), Upload(ADA, notebook(double="x"), NEXT_DAY)
    for day, upload in [(3, second), (4, first), (3, second)]:
        collect(hw1, exported(day, upload))
    assert (hw1.submitted("ada-good") / "hw1.ipynb").read_bytes() == first.content


def test_a_classmates_number_matches_nobody(ta):
    ta.run("roster {}", ta.save(scores(dict.fromkeys([ADA, JOSE], ("", "Missing", "")))))
    hw1 = collected(ta, export([Upload(replace(JOSE, number=ADA.number), notebook())]))
    assert hw1.students() == [] and len(unmatched(hw1)) == 1


def test_without_a_roster_a_student_is_known_by_address_and_number_from_then_on(ta):
    files = export([Upload(ADA, notebook()), Upload(JOSE, notebook())])
    files[METADATA] = files[METADATA].replace("submission_9102:", "...\nsubmission_9102:")
    assert collected(ta, files).students() == ["ada-good", "jose-nunez"]
    roster = Roster(ta.classroom)
    assert roster.find("agood@example.edu") == roster.find("0020990101") == roster.people["ada-good"]


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({METADATA: None}, "lacks submission_metadata.yml"),
        ({METADATA: "submission_9101: ["}, "cannot be read"),
        ({METADATA: "submission_9101:\n  :score: 3"}, "cannot be read.*:submitters"),
        (
            {"assignment_77_export/submission_9102/hw1.ipynb": None},
            "lists submission_9102, but lacks its files",
        ),
    ],
)
def test_a_damaged_export_is_refused(ta, changes, cause):
    files = export([Upload(ADA, notebook()), Upload(JOSE, notebook())]) | changes
    with pytest.raises(CourseError, match=cause):
        collected(ta, {name: content for name, content in files.items() if content})


def test_only_totals_that_are_final_are_imported(ta):
    ta.run("roster {}", ta.grade_file([*EVERYONE, STRANGER]))
    rows = {
        ADA: ("18.5", "Graded", ON_THE_DOT),
        JOSE: ("10.0", "Graded", ON_THE_DOT),
        GUS: ("20.0", "Graded", "13:06:00"),
        TWINS[0]: ("16.0", "Ungraded", ON_THE_DOT),
        TWINS[1]: ("0.0", "Graded", ON_THE_DOT),
        STRANGER: ("", "Missing", ""),
    }
    uploads = [Upload(pupil, notebook()) for pupil in EVERYONE]
    left = {JOSE: ["square_test", "double_test (6 points): NOT MARKED YET"], TWINS[1]: []}
    command, file = "import hw1 {} --out-of 20 --submissions {}", ta.save(scores(rows), "scores.csv")
    said = ta.run(command, file, ta.zip(export(uploads, left)))
    assert "10.0 lacks what the autograder left to a person: double_test (6 points)" in said
    assert "late by 13:06:00" in said and "still to be marked" in said and "person: All tests" in said
    ta.refused()
    ta.run("adjust hw1 jnunez 16 --why marked")
    assert {name: mark for name, mark in ta.export("--partial").items() if mark} == {
        "agood": "18.5",
        "jnunez": "16",
    }
    assert float(ta.table("totals.csv")["agood"]["hw1"]) == 18.5

    assert "is not in the export" in ta.run(command, file, ta.zip(export(uploads[1:], left)))
    assert ta.export("--partial")["agood"] == "" and "no longer stands" in ta.run("log hw1")
    assert "--withdraw" in ta.run("grade hw1", fails=True)
    ta.run("project agood hw1")
    ta.run("import hw1 --withdraw")
    assert not ta.classroom.coursework("hw1").is_imported


def test_an_import_that_could_give_wrong_marks_is_refused(ta):
    file = ta.save(scores({ADA: ("18.5", "Graded", ON_THE_DOT)}), "scores.csv")
    ta.run("roster {}", file)
    assert "--submissions EXPORT.zip" in ta.run("import hw1 {} --out-of 20", file, fails=True)
    assert "out of 20, not 16" in ta.run("import midterm {} --out-of 16", file, fails=True)
    assert "18.5 / 20" in ta.run("import midterm {} --out-of 20", file)
    assert "takes no marks" in ta.run("export midterm --into {}", file, fails=True)
    collected(ta, export([Upload(ADA, notebook())]))
    said = ta.run("import hw1 {} --out-of 20 --submissions {}", file, ta.folder / "download.zip", fails=True)
    assert "hw1 is graded from notebooks" in said
