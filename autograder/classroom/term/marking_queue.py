"""Which submissions a marker has still to read."""

from nbgrader import api

from autograder.classroom.intake.roster import Roster
from autograder.classroom.store.folder import Coursework
from autograder.classroom.store.gradebook import submitted_notebooks
from autograder.classroom.term.decisions import read_decisions
from autograder.classroom.term.lateness import lateness
from autograder.classroom.term.outcomes import Marks, Status


def needing_no_marker(coursework: Coursework, gradebook: api.Gradebook) -> dict[str, Status]:
    """The students whose mark does not depend on their answers, with the reason."""
    name, settings, decisions = coursework.name, coursework.settings, read_decisions(coursework.classroom)
    decided, marks = decisions.on(name), Marks(coursework, gradebook, Roster(coursework.classroom))

    def forfeits(student: str) -> bool:
        receipt, extension = marks.evidence.receipt(student), marks.extension(student)
        return bool(receipt and lateness(settings, marks.due, extension, receipt).penalty(settings) == 1)

    return (
        dict.fromkeys(filter(forfeits, coursework.students()), Status.LATE)
        | dict.fromkeys(decided.marks, Status.SET)
        | {student: Status.REPLACED for student, homework in decisions.projects.items() if homework == name}
        | dict.fromkeys(filter(marks.is_excused, coursework.students()), Status.EXCUSED)
    )


def marking_queue(coursework: Coursework, gradebook: api.Gradebook) -> dict[str, bool]:
    """Each submitted notebook's id, with whether it awaits a mark."""
    spared = needing_no_marker(coursework, gradebook)
    return {
        notebook: unmarked and student not in spared
        for notebook, student, unmarked in submitted_notebooks(gradebook, coursework.name)
    }
