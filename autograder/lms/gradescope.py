"""Gradescope's export of submissions, and its file of scores.

The export has a folder for each submission, such as `submission_4711/`, and `submission_metadata.yml`, which
says whose each is and when it came.
"""

import re
from collections import defaultdict
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path, PurePosixPath
from typing import Annotated, Any, ClassVar

import yaml
from pydantic import BaseModel, BeforeValidator, Field, TypeAdapter, ValidationError

from autograder.lms.base import Entry, Lms
from autograder.lms.grade_files import GradeFile, Row
from autograder.lms.names import id_key
from autograder.lms.receipts import Receipt
from autograder.lms.sheets import read_number
from course.core.errors import CourseError

METADATA = "submission_metadata.yml"
SUBMITTED_FILE = re.compile(r"submission_\d+/.+")
NOT_MARKED = "NOT MARKED YET"  # ends the name of a result that our autograder has left to a person


def _ruby_time(text: str) -> datetime:
    """Such as `2026-10-02 01:05:00.861687000 Z`."""
    time = datetime.fromisoformat(re.sub(r" (?=[Z+-])", "", text))
    return time if time.tzinfo else time.replace(tzinfo=UTC)


class _Submitter(BaseModel):
    name: str = Field("", alias=":name")
    school_id: str = Field("", alias=":sid")
    email: str = Field("", alias=":email")


class _Submission(BaseModel):
    submitters: list[_Submitter] = Field(alias=":submitters")
    time: Annotated[datetime, BeforeValidator(_ruby_time)] = Field(alias=":created_at")
    results: Any = Field(None, alias=":results")


def _read_metadata(file: Path) -> dict[str, _Submission]:
    """By folder. Every value is read as text, so that a student number keeps its leading zeros."""
    try:
        # Gradescope has been seen to put YAML's end-of-document mark between two submissions.
        text = re.sub(rb"(?m)^\.\.\.\s*$", b"", file.read_bytes())
        documents = yaml.load_all(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader))
        parts = TypeAdapter(list[dict[str, _Submission]]).validate_python(list(filter(None, documents)))
    except (yaml.YAMLError, ValidationError) as error:
        cause = " ".join(str(error).split())[:200]
        raise CourseError(f"Gradescope's {METADATA} cannot be read ({cause}). Export it again.") from None
    return {folder: submission for part in parts for folder, submission in part.items()}


class Gradescope(Lms):
    source, title = "gradescope", "Gradescope"
    account_is_email = True

    def entries(self, files: dict[str, Path]) -> list[Entry]:
        """Each member of a group gets the group's files."""
        if METADATA not in files:
            if any(map(SUBMITTED_FILE.fullmatch, files)) and all(
                SUBMITTED_FILE.fullmatch(path) for path in files if "/" in path
            ):
                raise CourseError(f"This is Gradescope's export, but it lacks {METADATA}. Export it again.")
            return []
        by_folder = defaultdict(list)
        for path, file in files.items():
            folder, _, name = path.partition("/")
            by_folder[folder].append((name or path, file))
        # A student can make an older submission the active one, so it is the newer export that counts.
        exported = files[METADATA].stat().st_mtime
        entries = []
        for folder, submission in _read_metadata(files[METADATA]).items():
            if folder not in by_folder and submission.submitters:
                raise CourseError(
                    f"Gradescope's export lists {folder}, but lacks its files. Export it again."
                )
            for who in submission.submitters:
                account = re.sub(r"^\.|[/\\]", "-", who.email.lower() or who.school_id or folder)
                receipt = Receipt(
                    self.source,
                    account,
                    who.name,
                    time=submission.time,
                    rank=exported,
                    school_id=who.school_id,
                )
                entries += [Entry(receipt, name, file) for name, file in by_folder[folder]]
        return entries


def unmarked_tests(files: dict[str, Path]) -> dict[str, list[str]]:
    """For each submission's number in an export, what its autograder left without a mark."""
    found = [path for path in files if PurePosixPath(path).name == METADATA]
    if not found:
        raise CourseError(f"That is not Gradescope's export of submissions: it has no {METADATA}.")
    outermost = min(found, key=lambda path: path.count("/"))
    return {
        folder.removeprefix("submission_"): _unmarked(submission.results)
        for folder, submission in _read_metadata(files[outermost]).items()
    }


def _unmarked(results: Any) -> list[str]:
    # A run that timed out or crashed has no tests, and Gradescope scores it 0.
    tests = isinstance(results, dict) and results.get("tests")
    names = [test.get("name", "") for test in tests] if tests else [f"All tests: {NOT_MARKED}"]
    return [name.removesuffix(f": {NOT_MARKED}") for name in names if name.endswith(NOT_MARKED)]


@dataclass(frozen=True)
class Score:
    """What a row says of one student."""

    total: str
    submission: str  # its number; empty if nothing was handed in
    is_graded: bool  # false while a question is unmarked, although there is a total
    lateness: str  # empty if it was on time


class GradescopeScores(GradeFile):
    """One assignment's Download Grades."""

    lms = Gradescope()
    ID_HEADINGS: ClassVar = {"number": ("sid",), "email": ("email",)}

    def recognized(self) -> bool:
        wanted = ("totalscore", "maxpoints", "status", "submissionid")
        return bool(self.id_columns()) and all(self.find([heading]) is not None for heading in wanted)

    def _cell(self, row: Row, heading: str) -> str:
        return self.sheet.cell(row.index, self.find([heading]))

    def grade_columns(self) -> dict[int, str]:
        total = self.find(["totalscore"])
        assert total is not None
        return {total: self.headings[total]}

    def maximum(self, column: int) -> float | None:
        return next(filter(None, (read_number(self._cell(row, "maxpoints")) for row in self.students)), None)

    def column_for(self, assignment: str, heading: str | None = None) -> int:
        raise CourseError(
            f"{self.sheet.path} is Gradescope's, which takes no marks from a file. Give the LMS's grade file."
        )

    def score(self, row: Row) -> Score:
        lateness = self._cell(row, "latenesshms")
        return Score(
            self._cell(row, "totalscore"),
            id_key(self._cell(row, "submissionid")),
            self._cell(row, "status").lower() != "ungraded",
            lateness if re.search("[1-9]", lateness) else "",
        )
