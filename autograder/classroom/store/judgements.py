"""What markers have decided about each answer, and the rubrics that they decide by.

The mark and the whole comment are in nbgrader's tables. Two tables of our own, in the same file so that one
transaction writes both, add which rubric items those were made from. nbgrader's tables always win: an item
counts as applied only while the comment there starts with its words, and a mark there that is not the
items' sum counts as typed. So nothing that another tool does can make the two disagree.
"""

import json
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Any, NamedTuple

from nbgrader.api import Gradebook
from pydantic import TypeAdapter

from autograder.classroom.store.questions import Question
from autograder.classroom.store.rubric import Rubric

RUBRIC_JSON = TypeAdapter(Rubric)
TABLES = (
    """CREATE TABLE IF NOT EXISTS autograder_rubric (
        assignment TEXT, question TEXT, rubric TEXT NOT NULL, PRIMARY KEY (assignment, question))""",
    """CREATE TABLE IF NOT EXISTS autograder_judgement (
        grade_id TEXT PRIMARY KEY, items TEXT NOT NULL, mark FLOAT, is_typed BOOLEAN NOT NULL,
        comment TEXT NOT NULL, marker TEXT NOT NULL, time TEXT NOT NULL)""",
)
GRADES = """
    FROM assignment
    JOIN notebook ON notebook.assignment_id = assignment.id
    JOIN base_cell AS cell ON cell.notebook_id = notebook.id
    JOIN grade ON grade.cell_id = cell.id
    JOIN submitted_notebook AS submitted ON submitted.id = grade.notebook_id
    JOIN submitted_assignment AS submission ON submission.id = submitted.assignment_id
"""
OF_QUESTION = "assignment.name = :assignment AND notebook.name = :notebook AND cell.name = :cell"
ANSWERS = f"""
    SELECT grade.id, submission.student_id, grade.manual_score, grade.auto_score, grade.extra_credit,
        grade.needs_manual_grade, submitted.flagged, comment.id, comment.manual_comment,
        ours.items, ours.mark, ours.is_typed, ours.comment, ours.marker, ours.time
    {GRADES}
    LEFT JOIN base_cell AS commented ON commented.notebook_id = notebook.id
        AND commented.name = :comment_cell AND commented.type IN ('SolutionCell', 'TaskCell')
    LEFT JOIN comment ON comment.cell_id = commented.id AND comment.notebook_id = submitted.id
    LEFT JOIN autograder_judgement AS ours ON ours.grade_id = grade.id
    WHERE {OF_QUESTION}
"""
STATES = f"""
    SELECT grade.id, submission.student_id, grade.needs_manual_grade,
        CASE WHEN ours.mark = grade.manual_score THEN ours.marker ELSE '' END
    {GRADES}
    LEFT JOIN autograder_judgement AS ours ON ours.grade_id = grade.id
    WHERE {OF_QUESTION} AND (grade.needs_manual_grade OR grade.manual_score IS NOT NULL) ORDER BY grade.id
"""


class AnswerState(NamedTuple):
    id: str
    student: str
    awaits: bool
    marker: str


@dataclass(frozen=True)
class Judgement:
    """What a marker enters for one answer."""

    items: tuple[int, ...] = ()  # their ids, in rising order
    typed_mark: float | None = None  # takes the place of the items' sum
    extra_credit: float = 0.0
    comment: str = ""  # the marker's own words

    def mark(self, rubric: Rubric, points: float) -> float | None:
        return rubric.mark(self.items, points) if self.typed_mark is None else self.typed_mark


@dataclass(frozen=True)
class StoredAnswer:
    """One student's answer to one question, as the gradebook has it."""

    id: str  # of nbgrader's grade: random, so it gives no name away
    student: str
    judgement: Judgement
    mark: float | None  # from a person
    automatic_mark: float | None
    awaits: bool  # has no mark, or has one that was given to an earlier attempt
    flagged: bool
    marker: str  # empty unless the mark is as a marker left it on the marking page
    time: str
    comment_id: str | None

    @property
    def is_marked(self) -> bool:
        return self.mark is not None and not self.awaits


class Judgements:
    """Those of one assignment. Hold the class's lock to write, and end with `gradebook.db.commit()`."""

    def __init__(self, gradebook: Gradebook, assignment: str) -> None:
        self.gradebook, self.assignment = gradebook, assignment

    def _execute(self, sql: str, question: Question | None = None, **values: Any) -> Any:
        if question:
            notebook, cell = question.key
            values |= {"notebook": notebook, "cell": cell, "comment_cell": question.comment_cell}
        return self.gradebook.db.connection().exec_driver_sql(sql, {"assignment": self.assignment} | values)

    def make_tables(self) -> None:
        for table in TABLES:
            self._execute(table)

    def have_tables(self) -> bool:
        """A class has none until its marking page is first opened."""
        return bool(self._execute("SELECT 1 FROM sqlite_master WHERE name = 'autograder_judgement'").all())

    def rubric(self, question: Question) -> Rubric:
        sql = "SELECT rubric FROM autograder_rubric WHERE assignment = :assignment AND question = :name"
        stored = self._execute(sql, name=question.name).scalar()
        return RUBRIC_JSON.validate_json(stored) if stored else Rubric()

    def store_rubric(self, question: Question, rubric: Rubric) -> None:
        sql = "INSERT OR REPLACE INTO autograder_rubric VALUES (:assignment, :name, :rubric)"
        self._execute(sql, name=question.name, rubric=RUBRIC_JSON.dump_json(rubric).decode())

    def answers(self, question: Question) -> list[StoredAnswer]:
        return self._read(question, "ORDER BY grade.id")

    def judged_answers(self, question: Question) -> list[StoredAnswer]:
        """Those that were ever saved on the marking page."""
        return self._read(question, "AND ours.grade_id IS NOT NULL")

    def answer(self, question: Question, grade_id: str) -> StoredAnswer | None:
        return next(iter(self._read(question, "AND grade.id = :id", id=grade_id)), None)

    def _read(self, question: Question, condition: str, **values: Any) -> list[StoredAnswer]:
        rubric, rows = (
            self.rubric(question),
            self._execute(f"{ANSWERS} {condition}", question, **values).all(),
        )
        return [_stored_answer(row, rubric, question.points) for row in rows]

    def states(self, question: Question) -> list[AnswerState]:
        """Of the answers that have or await a person's mark. Quick enough to ask after each answer."""
        return [AnswerState(*row) for row in self._execute(STATES, question).all()]

    def store(self, question: Question, answer: StoredAnswer, judgement: Judgement, marker: str) -> None:
        """Make this a marker's judgement of the answer. One that gives no mark leaves the answer unmarked."""
        rubric = self.rubric(question)
        mark = self._store_marks(question, rubric, answer, judgement)
        self._execute(
            "UPDATE grade SET needs_manual_grade = :awaits, extra_credit = :extra WHERE id = :id",
            id=answer.id,
            awaits=mark is None and answer.automatic_mark is None,
            extra=judgement.extra_credit or None,
        )
        self._execute(
            """INSERT OR REPLACE INTO autograder_judgement
            VALUES (:id, :items, :mark, :is_typed, :comment, :marker, :time)""",
            id=answer.id,
            items=json.dumps(judgement.items),
            mark=mark,
            is_typed=judgement.typed_mark is not None,
            comment="" if answer.comment_id else rubric.comment(judgement.items, judgement.comment),
            marker=marker,
            time=datetime.now(UTC).isoformat(),
        )

    def follow_rubric(self, question: Question, rubric: Rubric, answer: StoredAnswer) -> float | None:
        """Give an answer the new points and words of its items, and return its mark."""
        judgement = answer.judgement
        mark = self._store_marks(question, rubric, answer, judgement)
        self._execute(
            """UPDATE autograder_judgement SET mark = :mark, is_typed = :is_typed, comment = :comment,
            marker = :marker WHERE grade_id = :id""",
            id=answer.id,
            mark=mark,
            is_typed=judgement.typed_mark is not None,
            comment="" if answer.comment_id else rubric.comment(judgement.items, judgement.comment),
            marker=answer.marker,
        )
        return mark

    def _store_marks(
        self, question: Question, rubric: Rubric, answer: StoredAnswer, judgement: Judgement
    ) -> float | None:
        mark, comment = (
            judgement.mark(rubric, question.points),
            rubric.comment(judgement.items, judgement.comment),
        )
        self._execute("UPDATE grade SET manual_score = :mark WHERE id = :id", id=answer.id, mark=mark)
        sql = "UPDATE comment SET manual_comment = :comment WHERE id = :id"
        self._execute(sql, id=answer.comment_id, comment=comment or None)
        return mark

    def follow_points(self, question: Question, student: str, earlier_points: float) -> bool:
        """If an answer's items take points off, take them off the question's new points. Return whether they do."""
        if not self.have_tables():
            return False
        rubric = self.rubric(question)
        rows = self._execute(f"{ANSWERS} AND student_id = :student", question, student=student).all()
        # The second reading is for a mark that has followed already, in a run that was then interrupted.
        for answer in (
            _stored_answer(row, rubric, p) for row in rows for p in (earlier_points, question.points)
        ):
            if answer.judgement.items and answer.judgement.typed_mark is None:
                self.follow_rubric(question, rubric, answer)
                return rubric.deducts  # points that add up from 0 were chosen for the earlier maximum
        return False

    def withdraw_from_items(self, question: Question, student: str) -> bool:
        """Take back an answer's mark if it has items, and return whether it had.

        A mark that was typed over the items gives way to their sum again. Otherwise the items go, words and all.
        """
        answers = (
            self._read(question, "AND student_id = :student", student=student) if self.have_tables() else []
        )
        if not answers or not (judgement := answers[0].judgement).items:
            return False
        if judgement.typed_mark is None:
            self.store(question, answers[0], Judgement(comment=judgement.comment), "")
        else:
            untyped = replace(answers[0], judgement=replace(judgement, typed_mark=None))
            self.follow_rubric(question, self.rubric(question), untyped)
        return True

    def flag(self, answer: StoredAnswer, flagged: bool) -> None:
        sql = """UPDATE submitted_notebook SET flagged = :flagged
            WHERE id = (SELECT notebook_id FROM grade WHERE id = :id)"""
        self._execute(sql, id=answer.id, flagged=flagged)


def _stored_answer(row: Any, rubric: Rubric, points: float) -> StoredAnswer:
    grade_id, student, mark, automatic_mark, extra, awaits, flagged, comment_id, comment = row[:9]
    listed, saved_mark, is_typed, our_comment, marker, time = row[9:]
    # nbgrader has no comment on a test that follows no answer, so ours is the only one.
    comment = (comment if comment_id else our_comment) or ""
    items = tuple(json.loads(listed)) if listed else ()
    words = rubric.comment(items)
    if items and mark is not None and f"{comment}\n\n".startswith(f"{words}\n\n"):
        comment = comment[len(words) + 2 :]
    else:
        items = ()
    as_saved = listed is not None and mark == saved_mark
    from_items = as_saved and not is_typed and mark == rubric.mark(items, points)
    return StoredAnswer(
        grade_id,
        student,
        Judgement(items, None if from_items else mark, extra or 0.0, comment),
        mark,
        automatic_mark,
        bool(awaits),
        bool(flagged),
        marker if as_saved else "",
        time if as_saved else "",
        comment_id,
    )
