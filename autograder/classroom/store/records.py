"""Each student's result, as `records/NAME/STUDENT.json`. The gradebook has no place for hints or repairs."""

import base64
import json
from dataclasses import dataclass

from autograder.classroom.store.folder import Coursework
from autograder.results import Answer, Mark, Result
from course.tools.shared.files import write


@dataclass(frozen=True)
class Record:
    result: Result  # without its notebooks, which are in autograded/
    fingerprint: str  # of all that went into the result; empty while the student still has to be graded


def write_record(coursework: Coursework, student: str, record: Record) -> None:
    result = record.result
    stored = {
        "fingerprint": record.fingerprint,
        "flags": result.flags,
        "repairs": result.repairs,
        "incidents": result.incidents,
        "marks": [
            vars(m) | {"picture": m.picture and base64.b64encode(m.picture).decode()} for m in result.marks
        ],
        "answers": [vars(answer) for answer in result.answers],
    }
    write(coursework.record(student), json.dumps(stored))


def read_record(coursework: Coursework, student: str) -> Record | None:
    """None if there is no record, or a damaged one: grading again makes it anew."""
    try:
        stored = json.loads(coursework.record(student).read_bytes())
        marks = [
            Mark(**m | {"picture": m["picture"] and base64.b64decode(m["picture"])}) for m in stored["marks"]
        ]
        answers = [Answer(**answer) for answer in stored["answers"]]
        result = Result(marks, answers, stored["repairs"], stored["incidents"], stored["flags"])
        return Record(result, stored["fingerprint"])
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        return None
