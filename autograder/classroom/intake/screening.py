"""Refuses the wrong download. Being newer, its files would otherwise displace everyone's real work."""

import re
from collections import Counter
from functools import cache

from autograder.classroom.intake.matching import match
from autograder.classroom.intake.roster import Roster
from autograder.classroom.store.folder import Classroom, Coursework
from autograder.classroom.store.submissions import read_files
from autograder.engine.notebooks.submission import Unreadable, open_files
from autograder.limits import Limits
from autograder.lms.receipts import Attempt
from course.checks.notebooks.master import Assignment, Role
from course.checks.notebooks.matching import squeezed
from course.errors import CourseError

SAMPLE = 25  # students whose files are opened
SEVERAL = 3  # fewer may each have slipped, and are flagged or held one by one
DISTINCTIVE_LENGTH = 40  # characters in a cell that two assignments do not share by chance
DEFINITION = re.compile(r"^(?:def|class) +(\w+)", re.MULTILINE)


def refuse_wrong_download(coursework: Coursework, download: str, attempts: list[Attempt]) -> None:
    newest = list({attempt.receipt.account: attempt for attempt in attempts}.values())
    if fault := _other_work(coursework, newest) or _other_students(coursework.classroom, newest):
        raise CourseError(f"Nothing was taken from {download}: {fault}. If it is right, add --force.")


def _other_students(classroom: Classroom, attempts: list[Attempt]) -> str:
    roster = Roster(classroom)
    strangers = roster.is_given and not any(match(roster, each.receipt).candidates for each in attempts)
    if strangers and len(attempts) >= SEVERAL:
        return f"none of its {len(attempts)} students is on the roster, which --roster can add to"
    return ""


def _other_work(coursework: Coursework, attempts: list[Attempt]) -> str:
    classroom, name = coursework.classroom, coursework.name
    signs_of = cache(lambda each: _signs_of_assignment(classroom.coursework(each).assignment))
    if len(attempts) < 2 or not signs_of(name):
        return ""

    def resembled(signs: set[str]) -> str | None:
        share = lambda each: len(signs & signs_of(each)) / max(1, len(signs_of(each)))
        if share(name) > 0.8:  # spares loading the others
            return name
        best = max([name, *classroom.assignment_names()], key=share)
        return best if share(best) else None

    sample = attempts[:SAMPLE]
    votes = Counter(resembled(_signs_of_attempt(each, classroom.settings.limits)) for each in sample)
    commonest, count = votes.most_common(1)[0]
    if commonest not in (None, name) and count > len(sample) / 2:
        return f"it holds work on {commonest}, not on {name}"
    return f"nothing in it looks like {name}" if len(sample) >= SEVERAL and not votes[name] else ""


def _signs_of_assignment(assignment: Assignment) -> set[str]:
    """Its longer given cells, and the ids and names of its answers."""
    signs: set[str] = set()
    for cell in (cell for master in assignment.masters for cell in master.cells):
        if cell.role is Role.ANSWER:
            signs |= {cell.name, *cell.defines}
        elif len(text := squeezed(cell.released)) >= DISTINCTIVE_LENGTH:
            signs.add(text)
    return signs


def _signs_of_attempt(attempt: Attempt, limits: Limits) -> set[str]:
    """This runs in the TA's own process, so it parses no code and takes only linear time."""
    try:
        notebooks = open_files(read_files(attempt.files, limits), limits).notebooks.values()
    except Unreadable:
        return set()
    return {
        sign
        for cells in notebooks
        for cell in cells
        for sign in (squeezed(cell.source), cell.grade_id or "", *DEFINITION.findall(cell.source))
    }
