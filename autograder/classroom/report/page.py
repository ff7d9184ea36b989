"""Writes the report."""

from datetime import UTC, datetime
from pathlib import Path

from autograder.classroom.intake.roster import Roster
from autograder.classroom.pages.rendering import render
from autograder.classroom.report import summary
from autograder.classroom.report.similarity import find_leads
from autograder.classroom.store.folder import Coursework
from autograder.classroom.store.gradebook import flagged_students
from autograder.classroom.term.outcomes import Marks, Status
from course.core.errors import CourseError
from course.tools.shared.files import write

MOST_LEADS = 50  # shown side by side; the rest are named


def write_report(coursework: Coursework, out: Path | None = None) -> Path:
    classroom, name = coursework.classroom, coursework.name
    with classroom.locked(), classroom.gradebook() as gradebook:
        roster = Roster(classroom)
        marks = Marks(coursework, gradebook, roster)
        outcomes = [marks.outcome(person.id) for person in roster.people.values() if not person.left]
        flagged = flagged_students(gradebook, name)
    results = {outcome.student: outcome.result for outcome in outcomes if outcome.result}
    if not results:
        raise CourseError(f"Nobody's {name} is graded yet. Start with: autograder grade {name} DOWNLOAD.zip")
    readable = [o for o in outcomes if o.result and not (o.result.flags and None in o.scores.values())]
    having = lambda *statuses: [outcome for outcome in outcomes if outcome.status in statuses]
    page = render(
        "report.html",
        marks=marks,
        roster=roster,
        show=classroom.settings.show,
        now=datetime.now(UTC),
        handed_in=sum(outcome.receipt is not None for outcome in outcomes),
        unmarked=sum(None in outcome.scores.values() for outcome in readable),
        distribution=summary.distribution([outcome.earned for outcome in readable], marks.points),
        tasks=summary.tasks(marks, readable),
        slips=summary.slips(marks, readable),
        repairs=summary.repairs(outcomes),
        flags={s: r.flags or ["Flagged by a marker."] for s, r in results.items() if r.flags or s in flagged},
        waiting=having(Status.UNGRADED, Status.DOUBTFUL),
        missing=having(Status.MISSING, Status.NOT_DUE, Status.AWAITED),
        late=having(Status.LATE),
        special=having(Status.SET, Status.EXTENDED, Status.EXCUSED, Status.REPLACED),
        leads=find_leads(marks.assignment, results),
        most_leads=MOST_LEADS,
    )
    path = out or classroom.root / "reports" / f"{name}.html"
    write(path, page)
    return path
