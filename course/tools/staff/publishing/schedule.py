"""The order of the course, with each homework beside the lecture that it goes out with."""

from dataclasses import dataclass, field
from datetime import date, datetime

from course.tools.staff.publishing.calendar import GOES_OUT_WITH
from course.tools.staff.publishing.document import Document
from course.tools.staff.publishing.settings import Settings


@dataclass
class Row:
    lecture: Document
    day: date | None
    homeworks: list[str] = field(default_factory=list)


def in_order(lectures: list[Document]) -> list[Document]:
    """By number, each supplement just before the lecture that its metadata names, and anything else last."""

    def place(lecture: Document) -> tuple[str, bool, str]:
        before = lecture.fact("before")
        return before.zfill(2) if before else lecture.number or "~", not before, lecture.name

    return sorted(lectures, key=place)


def schedule(lectures: list[Document], homeworks: list[str], settings: Settings) -> list[Row]:
    rows = [Row(lecture, settings.lectures.get(lecture.number)) for lecture in in_order(lectures)]
    for homework in homeworks:
        out = settings.out(homework)
        # A homework with a date goes beside the last lecture up to that day.
        earlier = [row for row in rows if out and row.day and row.day <= out]
        usual = [row for row in rows if row.lecture.number == GOES_OUT_WITH.get(homework)]
        for row in (earlier or usual)[-1:]:
            row.homeworks.append(homework)
    return rows


def spoken(day: date | None) -> str:
    """A date as a timetable gives it, with its time if it has one."""
    if day is None:
        return ""
    return f"{day:%a} {day.day} {day:%b}" + (
        f", {day:%H:%M %Z}".rstrip() if isinstance(day, datetime) else ""
    )
