"""The tables that we make ourselves. No text in them can be taken for a formula."""

import csv
import io
from collections.abc import Iterable, Sequence

from autograder.classroom.intake.roster import Roster
from autograder.classroom.term.outcomes import Marks, StudentOutcome
from autograder.classroom.term.totals import Term
from autograder.classroom.wording import number

Cell = str | float | None
FORMULA_STARTS = tuple("=+-@＝＋－＠")


def _cell(value: Cell) -> str:
    if not isinstance(value, str):
        return "" if value is None else number(value)
    # Where the list separator is a semicolon, a spreadsheet starts a new cell at each one, quoted or not.
    parts = " ".join(value.split()).split(";")
    return ";".join(f"'{part}" if part.lstrip(' "').startswith(FORMULA_STARTS) else part for part in parts)


def _table(rows: Iterable[Sequence[Cell]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows([map(_cell, row) for row in rows])
    return text.getvalue().encode("utf-8-sig", errors="replace")  # without the mark, Excel garbles accents


def by_question(marks: Marks, roster: Roster, outcomes: Iterable[StudentOutcome]) -> bytes:
    rows: list[list[Cell]] = [["id", "name", *marks.questions, "earned", "mark", "handed in", "status"]]
    for outcome in outcomes:
        scores = [outcome.scores.get(question) for question in marks.questions]
        time = outcome.receipt.handed_in if outcome.receipt else None
        rows.append(
            [
                outcome.student,
                roster.people[outcome.student].name,
                *scores,
                None if None in scores or not scores else outcome.earned,
                outcome.mark,
                marks.coursework.settings.show(time) if time else None,
                outcome.explanation,
            ]
        )
    return _table(rows)


def totals(term: Term) -> bytes:
    rows: list[list[Cell]] = [["id", "name", *term.points, "total", "remarks"]]
    rows += [
        [t.person.id, t.person.name, *t.marks.values(), t.total, "; ".join(t.remarks)] for t in term.totals
    ]
    return _table(rows)
