"""Finds the rows of Gradescope's scores whose total is not yet the student's mark."""

import tempfile
from collections.abc import Callable
from pathlib import Path

from autograder.classroom.store.folder import Coursework
from autograder.classroom.store.submissions import files_in
from autograder.lms.archives import unpack
from autograder.lms.grade_files import GradeFile, Row
from autograder.lms.gradescope import GradescopeScores, unmarked_tests
from course.core.errors import CourseError


def doubts_about_scores(
    coursework: Coursework, file: GradeFile, submissions: Path | None
) -> Callable[[Row], str]:
    """A function that says why a row must not be imported, or returns nothing if it may be."""
    name, has_notebooks = coursework.name, coursework.name in coursework.classroom.assignment_names()
    if not isinstance(file, GradescopeScores):
        if has_notebooks:
            raise CourseError(
                f"{name} is graded from notebooks, here or on Gradescope, and {file.sheet.path} is not "
                "Gradescope's file of scores. Import under another name, or set one student's mark with "
                "`autograder adjust`."
            )
        if submissions:
            raise CourseError(f"--submissions goes with Gradescope's scores, which {file.sheet.path} is not.")
        return lambda row: ""
    if has_notebooks and not submissions:
        raise CourseError(
            "Gradescope's scores count a test that was left to a person as 0, and only its export of submissions "
            "says which those are. Choose Export Submissions there, and add: --submissions EXPORT.zip"
        )
    unmarked = _unmarked_in(submissions) if submissions else None

    def doubt_about(row: Row) -> str:
        score = file.score(row)
        if not score.submission:
            return ""
        if not score.is_graded:
            return "a question is still to be marked in Gradescope"
        if unmarked is not None and score.submission not in unmarked:
            return f"submission {score.submission} is not in the export, which may be older than the scores"
        if unmarked and (tests := unmarked[score.submission]):
            return (
                f"the total of {score.total} lacks what the autograder left to a person: {', '.join(tests)}"
            )
        if score.lateness:
            return f"the work was late by {score.lateness}, and the total of {score.total} has no penalty"
        return ""

    return doubt_about


def _unmarked_in(export: Path) -> dict[str, list[str]]:
    if not export.exists():
        raise CourseError(f"There is no {export}.")
    with tempfile.TemporaryDirectory() as scratch:
        return unmarked_tests(files_in(export) if export.is_dir() else unpack(export, Path(scratch)))
