"""Writes the report."""

from datetime import UTC, datetime
from pathlib import Path

import jinja2
from nbgrader import api

from autograder.classroom.feedback.page import with_code
from autograder.classroom.intake.roster import Roster
from autograder.classroom.report import summary
from autograder.classroom.report.similarity import find_leads
from autograder.classroom.store.folder import Classroom
from autograder.classroom.store.storage import write_whole
from autograder.classroom.term.outcomes import Marks, Status, number
from course.errors import CourseError

MOST_LEADS = 50  # shown side by side; the rest are named


def write_report(classroom: Classroom, name: str, out: Path | None = None) -> Path:
    with classroom.locked(), classroom.gradebook() as gradebook:
        roster = Roster(classroom)
        marks = Marks(classroom, gradebook, roster, name)
        outcomes = [marks.outcome(person.id) for person in roster.people.values() if not person.left]
        flagged = _flagged(gradebook, name)
    results = {outcome.student: outcome.result for outcome in outcomes if outcome.result}
    if not results:
        raise CourseError(f"Nobody's {name} is graded yet. Start with: autograder grade {name} DOWNLOAD.zip")
    readable = [o for o in outcomes if o.result and not (o.result.flags and None in o.scores.values())]
    having = lambda *statuses: [outcome for outcome in outcomes if outcome.status in statuses]
    page = _template().render(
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
        missing=having(Status.MISSING),
        late=having(Status.LATE),
        special=having(Status.SET, Status.EXTENDED, Status.EXCUSED, Status.REPLACED),
        leads=find_leads(marks.assignment, results),
        most_leads=MOST_LEADS,
    )
    path = out or classroom.root / "reports" / f"{name}.html"
    write_whole(path, page.encode(errors="replace"))
    return path


def _flagged(gradebook: api.Gradebook, name: str) -> set[str]:
    query = (
        gradebook.db.query(api.SubmittedAssignment.student_id)
        .join(api.Assignment)
        .join(api.SubmittedNotebook)
    )
    return {
        student for (student,) in query.filter(api.Assignment.name == name, api.SubmittedNotebook.flagged)
    }


def _template() -> jinja2.Template:
    pages = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    pages.filters |= {"number": number, "with_code": with_code}
    return pages.get_template("page.html")
