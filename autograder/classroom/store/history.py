"""Every change of a mark or a comment, with when, by whom and why: `log/NAME/STUDENT.jsonl`, which only grows."""

import getpass
import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

from nbgrader.api import Gradebook

from autograder.classroom.store.folder import Coursework
from autograder.classroom.store.gradebook import StoredMarks, stored_marks
from autograder.classroom.wording import question_name, quoted

EXPORTED = "(exported)"  # stands among the questions for the mark that went out
RUBRIC = "(rubric)"  # stands among the students for changes of the rubric itself
Changes = dict[str, tuple[float | None, float | None]]  # before and after; None where there is no mark


@dataclass(frozen=True)
class Entry:
    when: str
    who: str
    why: str
    changes: Changes = field(default_factory=dict)
    comments: dict[str, str] = field(default_factory=dict)  # those that changed, as they now read


def _path(coursework: Coursework, student: str) -> Path:
    return coursework.folder("log") / f"{student}.jsonl"


def logged_students(coursework: Coursework) -> list[str]:
    return sorted(path.stem for path in coursework.folder("log").glob("*.jsonl"))


def read_log(coursework: Coursework, student: str) -> list[Entry]:
    path, entries = _path(coursework, student), []
    for line in path.read_bytes().splitlines() if path.is_file() else []:
        with suppress(ValueError):  # a line that a kill cut short; its change is found and logged again
            entries.append(Entry(**json.loads(line)))
    return entries


def log_event(
    coursework: Coursework,
    student: str,
    what: str,
    why: str = "",
    changes: Changes | None = None,
    *,
    comments: dict[str, str] | None = None,
    who: str = "",
) -> None:
    """`who` is a marker's name. Without one, the entry names the user who runs the command."""
    with suppress(KeyError, OSError):  # a container's user may have no name
        who = who or getpass.getuser()
    when, why = datetime.now(UTC).isoformat(), f"{what}: {why}" if why else what
    entry = {"when": when, "who": who or "unknown", "why": why, "changes": changes or {}}
    path = _path(coursework, student)
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a", encoding="utf-8") as log:
        log.write("\n" + json.dumps(entry | ({"comments": comments} if comments else {})))


def _differences(entries: list[Entry], marks: Mapping[str, float | None]) -> Changes:
    before = {question: after for entry in entries for question, (_, after) in entry.changes.items()}
    return {q: (before.get(q), now) for q, now in marks.items() if before.get(q) != now}


def _marks(coursework: Coursework, stored: StoredMarks) -> dict[str, float | None]:
    return {question_name(key, coursework.name): score for key, score in stored.scores.items()}


def _new_comments(coursework: Coursework, entries: list[Entry], stored: StoredMarks) -> dict[str, str]:
    before = {cell: text for entry in entries for cell, text in entry.comments.items()}
    now = {question_name(key, coursework.name): text for key, text in stored.comments.items()}
    return {
        cell: text for cell, text in (dict.fromkeys(before, "") | now).items() if before.get(cell) != text
    }


def log_marks(
    coursework: Coursework,
    gradebook: Gradebook,
    student: str,
    why: str,
    stored: StoredMarks | None = None,
    *,
    marker: str = "",
) -> Changes:
    """Log how the gradebook now differs from the log. What a marker saves is logged even if no mark moves."""
    stored, entries = (
        stored or stored_marks(gradebook, coursework.name, student),
        read_log(coursework, student),
    )
    # A question that is gone has lost its mark.
    gone = dict.fromkeys(question for entry in entries for question in entry.changes if question != EXPORTED)
    changes = _differences(entries, gone | _marks(coursework, stored))
    comments = _new_comments(coursework, entries, stored)
    if changes or comments or marker:
        log_event(coursework, student, why, changes=changes, comments=comments, who=marker)
    return changes


def log_outside_changes(
    coursework: Coursework, gradebook: Gradebook, student: str, stored: StoredMarks | None = None
) -> None:
    """Catch up with nbgrader's own tools, so that their changes are not put down to the next one of ours."""
    stored, entries = (
        stored or stored_marks(gradebook, coursework.name, student),
        read_log(coursework, student),
    )
    if changes := _differences(entries, _marks(coursework, stored)):
        log_event(coursework, student, "found changed in the gradebook, by another tool", changes=changes)
    if comments := _new_comments(coursework, entries, stored):
        found = "; ".join(
            f"on {cell}, {quoted(text) if text else 'removed'}" for cell, text in comments.items()
        )
        log_event(coursework, student, "comment found in the gradebook", found, comments=comments)


def log_exported(coursework: Coursework, student: str, mark: float, why: str) -> None:
    if changes := _differences(read_log(coursework, student), {EXPORTED: mark}):
        log_event(coursework, student, why, changes=changes)
