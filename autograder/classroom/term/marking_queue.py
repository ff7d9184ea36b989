"""Which submissions a marker has still to read."""

from nbgrader import api

from autograder.classroom.intake.attempts import current_attempt
from autograder.classroom.store.folder import Coursework
from autograder.classroom.store.gradebook import due_time, submitted_notebooks
from autograder.classroom.term.decisions import read_decisions
from autograder.classroom.term.lateness import lateness
from autograder.classroom.term.outcomes import Status


def needing_no_marker(coursework: Coursework, gradebook: api.Gradebook) -> dict[str, Status]:
    """The students whose mark does not depend on their answers, with the reason."""
    name, settings, decisions = coursework.name, coursework.settings, read_decisions(coursework.classroom)
    decided, due = decisions.on(name), due_time(coursework, gradebook)

    def forfeits(student: str) -> bool:
        attempt, extension = current_attempt(coursework, student), decided.extensions.get(student)
        return bool(attempt and lateness(settings, due, extension, attempt.receipt).penalty(settings) == 1)

    return (
        dict.fromkeys(filter(forfeits, coursework.students()), Status.LATE)
        | dict.fromkeys(decided.marks, Status.SET)
        | {student: Status.REPLACED for student, homework in decisions.projects.items() if homework == name}
        | dict.fromkeys(decided.excused, Status.EXCUSED)
    )


def marking_queue(coursework: Coursework, gradebook: api.Gradebook) -> dict[str, bool]:
    """Each submitted notebook's id, in formgrader's order, with whether it awaits a mark."""
    spared = needing_no_marker(coursework, gradebook)
    return {
        notebook: unmarked and student not in spared
        for notebook, student, unmarked in submitted_notebooks(gradebook, coursework.name)
    }
