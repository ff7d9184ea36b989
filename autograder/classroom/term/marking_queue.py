"""Which submissions a marker has still to read."""

from nbgrader import api

from autograder.classroom.intake.attempts import counting
from autograder.classroom.store.folder import Classroom
from autograder.classroom.store.gradebook import due_time, submitted_notebooks
from autograder.classroom.term.decisions import read_decisions
from autograder.classroom.term.lateness import lateness
from autograder.classroom.term.outcomes import Status


def needing_no_marker(classroom: Classroom, gradebook: api.Gradebook, name: str) -> dict[str, Status]:
    """The students whose mark does not depend on their answers, with the reason."""
    settings, decisions = classroom.settings, read_decisions(classroom)
    rulings, due = decisions.on(name), due_time(classroom, gradebook, name)

    def forfeits(student: str) -> bool:
        attempt, extension = counting(classroom, name, student), rulings.extensions.get(student)
        return bool(attempt and lateness(settings, due, extension, attempt.receipt).penalty(settings) == 1)

    return (
        dict.fromkeys(filter(forfeits, classroom.students(name)), Status.LATE)
        | dict.fromkeys(rulings.marks, Status.SET)
        | {student: Status.REPLACED for student, homework in decisions.projects.items() if homework == name}
        | dict.fromkeys(rulings.excused, Status.EXCUSED)
    )


def marking_queue(classroom: Classroom, gradebook: api.Gradebook, name: str) -> dict[str, bool]:
    """Each submitted notebook's id, in formgrader's order, with whether it awaits a mark."""
    spared = needing_no_marker(classroom, gradebook, name)
    return {
        notebook: unmarked and student not in spared
        for notebook, student, unmarked in submitted_notebooks(gradebook, name)
    }
