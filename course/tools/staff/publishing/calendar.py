"""Which assignments are out, by the dates in `course.toml`. One that is not known to be out is held back."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date

#: These are out unless they have a later date of their own.
FROM_THE_START = ("hw0", "project")
#: The lecture that each homework goes out with.
GOES_OUT_WITH = {"hw0": "00", "hw1": "03", "hw2": "07", "hw3": "11", "hw4": "15", "hw5": "19"}


def homework_number(name: str) -> int | None:
    """10 for `hw10`; None for `final`, `project` or `hw1_solutions`."""
    return int(name[2:]) if re.fullmatch("hw[0-9]+", name) else None


@dataclass(frozen=True)
class Calendar:
    #: Each lecture's day, by its two-character number.
    lectures: Mapping[str, date]
    #: Each assignment that the settings mention, with its `out` day if it has one.
    assignments: Mapping[str, date | None]

    def out(self, name: str) -> date | None:
        """An assignment's own day, else its lecture's."""
        lecture = "" if name in FROM_THE_START else GOES_OUT_WITH.get(name, "")
        return self.assignments.get(name) or self.lectures.get(lecture)

    def is_out(self, name: str, today: date) -> bool:
        """Without a day, hw1 to hw5 are out only in a course with no dates at all, and an added assignment never."""
        if day := self.out(name):
            return day <= today
        return name in FROM_THE_START or (name in GOES_OUT_WITH and not (self.lectures or self.assignments))

    def is_announced(self, name: str) -> bool:
        """Whether students may know that an assignment exists. An undated one that was added may be a draft."""
        return name in FROM_THE_START or name in GOES_OUT_WITH or self.out(name) is not None

    def goes_out_through(self, name: str, last: str, today: date) -> bool:
        """Whether `--through LAST` includes an assignment. The order is that of dates, and of hw1, hw2, ..."""
        if name == last:
            return True
        day, last_day = self.out(name), self.out(last)
        number, last_number = homework_number(name), homework_number(last)
        is_later = bool(day and last_day and day > last_day)
        if name in FROM_THE_START:
            return self.is_out(name, today) and not is_later
        if number is not None and last_number is not None:
            return number < last_number and (self.is_out(name, today) or not is_later)
        if day is None or is_later:
            return False
        if last_day is None:  # an exam that is out may well come after an undated `hw1`
            return last_number is None and day <= today
        return number is not None or day <= today  # an exam never goes out early unless it is named
