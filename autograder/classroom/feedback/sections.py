"""The sections of a feedback page, less the student's answers. Most are the same for many students."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from markupsafe import Markup

from autograder.classroom.pages.cells import instructors_html
from autograder.classroom.pages.rendering import macros
from autograder.classroom.store.questions import Question
from autograder.classroom.store.rubric import Item
from autograder.results import Mark

# Stands before and after each answer in a page. What a student types cannot hold it, since `<` is escaped.
ANSWER_EDGE = b"<!--edge of an answer-->"


class Part(NamedTuple):
    """How one student fared on an answer, a task or a test."""

    error: str
    mark: Mark | None
    score: float | None
    is_overridden: bool  # a test whose mark a person has set
    comment: str
    items: tuple[Item, ...] = ()
    adjustment: float = 0.0  # what a typed mark adds to the items' sum
    extra_credit: float = 0.0


class Tally(NamedTuple):
    points: float
    score: float
    awaited: float  # points that are still to be marked


def tally(parts: Sequence[Part]) -> Tally:
    marks = [(part.mark.points, part.score) for part in parts if part.mark]
    return Tally(
        sum(points for points, _ in marks),
        sum(score or 0.0 for _, score in marks),
        sum(points for points, score in marks if score is None),
    )


@dataclass(frozen=True)
class RenderedSection:
    row: str  # of the table at the top of the page
    pieces: list[bytes]  # what comes before, between and after its answers


class Sections:
    """Divides an assignment's questions by their headings, and renders each distinct section once."""

    def __init__(self, questions: list[Question], files: dict[str, bytes]) -> None:
        self._questions, self._files = questions, files
        starts = [0]
        for index, (above, question) in enumerate(pairwise(questions), 1):
            # With no heading to go by, each answer that follows a mark starts a section.
            if question.title != above.title or (
                not question.title and not question.is_test and above.is_graded
            ):
                starts.append(index)
        self._spans = list(pairwise([*starts, len(questions)])) if questions else []
        self._rendered: dict[tuple[int, tuple[Part, ...], bool], RenderedSection] = {}

    @cached_property
    def _texts(self) -> list[Markup]:
        return [instructors_html(question.text, self._files, for_staff=False) for question in self._questions]

    def render(self, parts: Sequence[Part], answers: Sequence[bytes], is_final: bool) -> tuple[Markup, bytes]:
        """The rows of the table of marks, and the sections with the answers in them."""
        rows, body = [], []
        for start, end in self._spans:
            key = start, tuple(parts[start:end]), is_final
            section = self._rendered.get(key) or self._rendered.setdefault(key, self._render(*key))
            rows.append(section.row)
            body.append(section.pieces[0])
            for answer, piece in zip(answers[start:end], section.pieces[1:], strict=True):
                body += ANSWER_EDGE, answer, ANSWER_EDGE, piece
        return Markup("".join(rows)), b"".join(body)

    def _render(self, start: int, parts: tuple[Part, ...], is_final: bool) -> RenderedSection:
        first, template = self._questions[start], macros("feedback_section.html")
        heading = start, first.title or first.cell.name, tally(parts), is_final
        entries = list(zip(self._questions[start:], self._texts[start:], parts, strict=False))
        html = template.section(*heading, entries, Markup(ANSWER_EDGE.decode()))
        return RenderedSection(str(template.row(*heading)), html.encode(errors="replace").split(ANSWER_EDGE))
