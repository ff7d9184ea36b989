"""Every change of a mark, with when, by whom and why: `log/NAME/STUDENT.jsonl`, which only ever grows."""

import getpass
import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from pathlib import Path

from nbgrader.api import Gradebook

from autograder.classroom.store.folder import Coursework
from autograder.classroom.store.gradebook import stored_marks
from autograder.classroom.wording import question_name

EXPORTED = "(exported)"  # stands among the questions for the mark that went out
Changes = dict[str, tuple[float | None, float | None]]  # before and after; None where there is no mark


@dataclass(frozen=True)
class Entry:
    when: str
    who: str
    why: str
    changes: Changes = field(default_factory=dict)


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
    coursework: Coursework, student: str, what: str, why: str = "", changes: Changes | None = None
) -> None:
    who = "unknown"
    with suppress(KeyError, OSError):  # a container's user may have no name
        who = getpass.getuser()
    entry = Entry(datetime.now(UTC).isoformat(), who, f"{what}: {why}" if why else what, changes or {})
    path = _path(coursework, student)
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a", encoding="utf-8") as log:
        log.write("\n" + json.dumps(asdict(entry)))


def _last_logged(coursework: Coursework, student: str) -> dict[str, float | None]:
    entries = read_log(coursework, student)
    return {question: after for entry in entries for question, (_, after) in entry.changes.items()}


def _log_differences(
    coursework: Coursework, student: str, why: str, marks: Mapping[str, float | None]
) -> Changes:
    before = _last_logged(coursework, student)
    changes = {
        question: (before.get(question), now)
        for question, now in marks.items()
        if before.get(question) != now
    }
    if changes:
        log_event(coursework, student, why, changes=changes)
    return changes


def _marks(gradebook: Gradebook, name: str, student: str) -> dict[str, float | None]:
    return {
        question_name(key, name): score
        for key, score in stored_marks(gradebook, name, student).scores.items()
    }


def log_marks(coursework: Coursework, gradebook: Gradebook, student: str, why: str) -> Changes:
    """Log how the gradebook now differs from the log. A question that is gone has lost its mark."""
    gone = dict.fromkeys(_last_logged(coursework, student).keys() - {EXPORTED})
    return _log_differences(coursework, student, why, gone | _marks(gradebook, coursework.name, student))


def log_outside_changes(coursework: Coursework, gradebook: Gradebook, student: str) -> None:
    """Catch up with nbgrader's own tools, so that their changes are not put down to the next one of ours."""
    why = "found changed in the gradebook, by another tool"
    _log_differences(coursework, student, why, _marks(gradebook, coursework.name, student))


def log_exported(coursework: Coursework, student: str, mark: float, why: str) -> None:
    _log_differences(coursework, student, why, {EXPORTED: mark})
