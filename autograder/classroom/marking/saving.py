"""Checks what a marker has entered for an answer, and stores and logs it."""

import hashlib
from dataclasses import dataclass
from itertools import combinations

from autograder.classroom.marking.desk import Desk
from autograder.classroom.marking.typed_numbers import read_points
from autograder.classroom.store.history import log_marks, log_outside_changes
from autograder.classroom.store.judgements import Judgement, StoredAnswer
from autograder.classroom.store.questions import Question
from autograder.classroom.store.rubric import Rubric
from autograder.classroom.wording import number, quoted
from course.core.errors import CourseError


class Conflict(CourseError):
    """What is stored is not what the marker saw."""


@dataclass(frozen=True)
class Form:
    """The marking page's boxes, as typed."""

    items: tuple[int, ...] = ()
    mark: str = ""
    extra: str = ""
    comment: str = ""


def as_form(judgement: Judgement) -> Form:
    mark = "" if judgement.typed_mark is None else f"{judgement.typed_mark:g}"
    return Form(
        judgement.items,
        mark,
        f"{judgement.extra_credit:g}" if judgement.extra_credit else "",
        judgement.comment,
    )


def version(answer: StoredAnswer) -> str:
    """Changes when someone changes the answer's judgement, but not when one of its items is edited."""
    return hashlib.sha256(repr((answer.judgement, answer.awaits)).encode()).hexdigest()[:16]


def save(desk: Desk, question: Question, answer_id: str, form: Form | None, seen: str, marker: str) -> None:
    """`seen` is the version that the marker had before them. With no form, the answer's mark is taken away."""
    with desk.writing():
        answer, rubric = desk.answer(question, answer_id), desk.judgements.rubric(question)
        if form is None:
            judgement = Judgement(comment=answer.judgement.comment)
        else:
            judgement = _read_form(form, answer, rubric, question.points, desk.most_extra_credit(question))
        if judgement == answer.judgement and not answer.awaits:
            return  # as when a save is sent again, because its reply was lost
        if seen != version(answer):
            raise Conflict("This answer was changed after you opened it, so yours was not saved.")
        log_outside_changes(desk.coursework, desk.gradebook, answer.student)
        desk.judgements.store(question, answer, judgement, marker)
        desk.gradebook.db.commit()
        verb = "unmarked" if form is None else "confirmed" if judgement == answer.judgement else "marked"
        what = f"{verb} {question.name}{desk.reason}{_describe(judgement, rubric)}"
        log_marks(desk.coursework, desk.gradebook, answer.student, what, marker=marker)
        desk.changed_students.add(answer.student)


def _read_form(
    form: Form, answer: StoredAnswer, rubric: Rubric, points: float, most_extra: float
) -> Judgement:
    items = rubric.applied(form.items)
    if len(items) != len(set(form.items)):
        raise CourseError(
            "One of these items has been removed from the rubric. Check the rest, and save again."
        )
    for first, second in combinations(items, 2):
        if first.excludes(second):
            raise CourseError(f"{quoted(first.name)} and {quoted(second.name)} cannot both apply.")
    # What another tool stored may have more decimals, or more extra credit, than can be typed here.
    stored, shown = answer.judgement, as_form(answer.judgement)
    typed, extra = stored.typed_mark, stored.extra_credit
    if form.mark != shown.mark:
        typed = read_points(form.mark, "The mark", 0, points) if form.mark.strip() else None
    if form.extra != shown.extra:
        extra = read_points(form.extra, "Extra credit", 0, most_extra) if form.extra.strip() else 0.0
    judgement = Judgement(tuple(sorted(item.id for item in items)), typed, extra, form.comment.strip())
    mark = judgement.mark(rubric, points)
    if mark is None and (answer.automatic_mark is None or answer.mark is not None):
        raise CourseError("This answer has no mark yet. Apply an item, or type a mark.")
    if mark is not None and not 0 <= mark <= points:
        raise CourseError(f"That comes to {number(mark)}, and a mark here is from 0 to {number(points)}.")
    return judgement


def _describe(judgement: Judgement, rubric: Rubric) -> str:
    parts = [quoted(item.label) for item in rubric.applied(judgement.items)]
    parts += [] if judgement.typed_mark is None else [f"typed {number(judgement.typed_mark)}"]
    parts += [f"extra credit {number(judgement.extra_credit)}"] if judgement.extra_credit else []
    parts += [f"comment {quoted(judgement.comment)}"] if judgement.comment else []
    return f": {', '.join(parts)}" if parts else ""
