"""The wrong download changes nothing."""

from dataclasses import replace

import pytest
from support.grading import SMALL, small, write_source
from support.lms import ADA, GUS, JOSE, NEXT_DAY, STRANGER, Upload, notebook

from autograder.classroom.intake.collecting import collect
from course.core.errors import CourseError

PUPILS = [ADA, JOSE, GUS]
OTHER, PDF = small().bytes(), b"%PDF-1.7"


@pytest.fixture
def collected(ta):
    write_source(ta.root, "steps", SMALL)
    ta.run("roster {}", ta.grade_file(PUPILS))
    collect(ta.classroom.coursework("hw1"), ta.zip([Upload(pupil, notebook()) for pupil in PUPILS]))
    return ta


def later(*contents, pupils=PUPILS):
    return [Upload(pupil, content, NEXT_DAY) for pupil, content in zip(pupils, contents, strict=False)]


@pytest.mark.parametrize(
    ("entries", "cause"),
    [
        (later(OTHER, OTHER), "it holds work on steps, not on hw1"),
        (later(OTHER, OTHER, notebook()), "it holds work on steps, not on hw1"),
        (later(PDF, PDF, PDF), "nothing in it looks like hw1"),
        ({f"{place}/photo.jpg": "" for place in ("Rome", "Oslo", "Lima")}, "nothing in it looks like hw1"),
        (
            later(*[notebook()] * 3, pupils=[replace(STRANGER, number=n) for n in (7, 8, 9)]),
            "none of its 3 students is on the roster",
        ),
    ],
)
def test_it_is_refused_unless_forced(collected, entries, cause):
    files = lambda: sorted(collected.root.rglob("*"))
    before = files()
    with pytest.raises(CourseError, match=cause):
        collect(collected.classroom.coursework("hw1"), collected.zip(entries))
    assert files() == before
    collect(collected.classroom.coursework("hw1"), collected.zip(entries), force=True)
    assert files() != before


@pytest.mark.parametrize("entries", [later(OTHER), later(PDF, PDF), later(OTHER, PDF, notebook())])
def test_single_students_slips_are_taken_in_to_be_flagged(collected, entries):
    assert len(collect(collected.classroom.coursework("hw1"), collected.zip(entries)).new) == len(entries)


def test_the_grade_file_in_place_of_the_zip(ta):
    with pytest.raises(CourseError, match=r"grades\.csv is not a zip\. Give the bulk download"):
        collect(ta.classroom.coursework("hw1"), ta.grade_file(PUPILS))
