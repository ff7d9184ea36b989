"""The term's totals, out of 100."""

from dataclasses import dataclass

from nbgrader.api import Gradebook

from autograder.classroom.intake.roster import Person, Roster
from autograder.classroom.store.folder import Classroom
from autograder.classroom.term.outcomes import Marks, Status


@dataclass(frozen=True)
class Total:
    person: Person
    marks: dict[str, float | None]  # by homework, with a project's mark in the place that it takes
    total: float | None  # None while a mark of work that was collected is open
    remarks: list[str]


@dataclass(frozen=True)
class Term:
    points: dict[str, float]  # by homework
    to_come: list[str]  # homeworks that nobody has handed in, which add nothing yet
    totals: list[Total]


def term_totals(classroom: Classroom, gradebook: Gradebook, roster: Roster) -> Term:
    settings = classroom.settings
    counted = [each for each in classroom.all_coursework() if each.name not in settings.practice]
    homeworks = {each.name: Marks(each, gradebook, roster) for each in counted}
    project = homeworks.pop(settings.project, None)
    begun = {each.name for each in counted if each.students()}
    people = [person for person in roster.people.values() if not person.left]
    return Term(
        {name: marks.points for name, marks in homeworks.items()},
        [name for name in homeworks if name not in begun],
        [_total(person, homeworks, project, begun) for person in people],
    )


def _total(person: Person, homeworks: dict[str, Marks], project: Marks | None, begun: set[str]) -> Total:
    marks: dict[str, float | None] = dict.fromkeys(homeworks)
    remarks, possible, complete = [], 0.0, True
    for name, homework in homeworks.items():
        source, outcome = homework, homework.outcome(person.id)
        if outcome.status is Status.REPLACED and project:
            source, outcome = project, project.outcome(person.id)
            remarks.append(f"{name}: {Status.REPLACED.value}")
        if outcome.status is not Status.EXCUSED:
            possible += homework.points
        if outcome.status in (Status.MISSING, Status.NOT_DUE, Status.EXTENDED) and source.name not in begun:
            continue
        if outcome.status is not Status.MARKED:
            remarks.append(f"{source.name}: {outcome.status.value}")
        if outcome.mark is not None:
            marks[name] = outcome.mark * homework.points / source.points if source.points else 0.0
        elif outcome.status is not Status.EXCUSED:
            complete = False
    earned = sum(mark or 0.0 for mark in marks.values())
    return Total(person, marks, 100 * earned / possible if complete and possible else None, remarks)
