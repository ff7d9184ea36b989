"""Every change of a mark, with when, by whom and why: `log/NAME/STUDENT.jsonl`, which only ever grows."""

import getpass
import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from pathlib import Path

from nbgrader.api import Gradebook

from autograder.classroom.store.folder import Classroom
from autograder.classroom.store.gradebook import standing
from autograder.classroom.wording import question_name

EXPORTED = "(exported)"  # stands among the questions for the mark that went out
Changes = dict[str, tuple[float | None, float | None]]  # before and after; None where there is no mark


@dataclass(frozen=True)
class Entry:
    when: str
    who: str
    why: str
    changes: Changes = field(default_factory=dict)


def _path(classroom: Classroom, name: str, student: str) -> Path:
    return classroom.root / "log" / name / f"{student}.jsonl"


def logged_students(classroom: Classroom, name: str) -> list[str]:
    return sorted(path.stem for path in (classroom.root / "log" / name).glob("*.jsonl"))


def read_log(classroom: Classroom, name: str, student: str) -> list[Entry]:
    path, entries = _path(classroom, name, student), []
    for line in path.read_bytes().splitlines() if path.is_file() else []:
        with suppress(ValueError):  # a line that a kill cut short; its change is found and logged again
            entries.append(Entry(**json.loads(line)))
    return entries


def log_event(
    classroom: Classroom, name: str, student: str, what: str, why: str = "", changes: Changes | None = None
) -> None:
    who = "unknown"
    with suppress(KeyError, OSError):  # a container's user may have no name
        who = getpass.getuser()
    entry = Entry(datetime.now(UTC).isoformat(), who, f"{what}: {why}" if why else what, changes or {})
    path = _path(classroom, name, student)
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a", encoding="utf-8") as log:
        log.write("\n" + json.dumps(asdict(entry)))


def _last_logged(classroom: Classroom, name: str, student: str) -> dict[str, float | None]:
    entries = read_log(classroom, name, student)
    return {question: after for entry in entries for question, (_, after) in entry.changes.items()}


def _log_differences(
    classroom: Classroom, name: str, student: str, why: str, marks: Mapping[str, float | None]
) -> Changes:
    before = _last_logged(classroom, name, student)
    changes = {
        question: (before.get(question), now)
        for question, now in marks.items()
        if before.get(question) != now
    }
    if changes:
        log_event(classroom, name, student, why, changes=changes)
    return changes


def _marks(gradebook: Gradebook, name: str, student: str) -> dict[str, float | None]:
    return {
        question_name(key, name): score for key, score in standing(gradebook, name, student).scores.items()
    }


def log_marks(classroom: Classroom, gradebook: Gradebook, name: str, student: str, why: str) -> Changes:
    """Log how the gradebook now differs from the log. A question that is gone has lost its mark."""
    gone = dict.fromkeys(_last_logged(classroom, name, student).keys() - {EXPORTED})
    return _log_differences(classroom, name, student, why, gone | _marks(gradebook, name, student))


def log_outside_changes(classroom: Classroom, gradebook: Gradebook, name: str, student: str) -> None:
    """Catch up with nbgrader's own tools, so that their changes are not put down to the next one of ours."""
    why = "found changed in the gradebook, by another tool"
    _log_differences(classroom, name, student, why, _marks(gradebook, name, student))


def log_exported(classroom: Classroom, name: str, student: str, mark: float, why: str) -> None:
    _log_differences(classroom, name, student, why, {EXPORTED: mark})
