"""Extensions, whole marks and projects: `decisions.json`. They are applied on reading marks, and change no score."""

from dataclasses import dataclass, field
from datetime import datetime

from autograder.classroom.store.folder import Classroom
from autograder.classroom.store.json_files import load, store

FILE_NAME = "decisions.json"


@dataclass(frozen=True)
class Extension:
    """Either until a fixed time, or by a number of days after the due time, even if that later moves."""

    until: datetime | None = None
    days: float = 0


@dataclass(frozen=True)
class SetMark:
    """A whole assignment's mark, in place of its questions' sum and of any penalty."""

    points: float
    files: str  # the fingerprint of the attempt, or the imported mark, for which it was set


@dataclass
class AssignmentDecisions:
    """For one assignment, by student."""

    extensions: dict[str, Extension] = field(default_factory=dict)
    marks: dict[str, SetMark] = field(default_factory=dict)
    excused: list[str] = field(default_factory=list)  # written only by version 0.1; now in lms/NAME.json
    regraded_singly: str = ""  # the fingerprint of tests with which only chosen students were to be regraded


@dataclass
class Decisions:
    assignments: dict[str, AssignmentDecisions] = field(default_factory=dict)
    projects: dict[str, str] = field(default_factory=dict)  # by student, the homework that it replaces

    def on(self, name: str) -> AssignmentDecisions:
        return self.assignments.setdefault(name, AssignmentDecisions())


def read_decisions(classroom: Classroom) -> Decisions:
    return load(classroom.root / FILE_NAME, Decisions) or Decisions()


def write_decisions(classroom: Classroom, decisions: Decisions) -> None:
    store(classroom.root / FILE_NAME, decisions, Decisions)
