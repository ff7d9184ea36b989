"""One assignment's column in the LMS's own grade file."""

import math
from pathlib import Path

from autograder.classroom.intake.attempts import all_attempts, note_time
from autograder.classroom.intake.roster import Roster
from autograder.classroom.store.folder import Coursework
from autograder.classroom.term.outcomes import StudentOutcome
from autograder.classroom.wording import number
from autograder.lms.names import id_key
from autograder.lms.recognition import read_grade_file
from autograder.lms.sheets import read_number
from course.errors import CourseError


class Column:
    def __init__(self, coursework: Coursework, roster: Roster, path: Path, heading: str | None) -> None:
        self._coursework = coursework
        self.file = read_grade_file(path)
        self.index = self.file.column_for(coursework.name, heading)
        known = {person.id: person.listed for person in roster.people.values()}
        self.rows = {person.id: row for row, person in roster.enrol(self.file)}
        if known and not known.keys() & self.rows.keys():
            raise CourseError(
                f"{path} has none of this class's students. If it is the right file, "
                f"pair them off with `autograder roster {path}` and `autograder match`."
            )
        self.newcomers = [student for student in self.rows if student not in known]
        handed_in = coursework.students()
        self.without_row = [s for s in handed_in if s not in self.rows and not roster.people[s].left]
        # A row that nobody has claimed may be theirs, and must not get a zero.
        self.unpaired = [student for student in self.without_row if self.newcomers or not known[student]]
        self._refuse_another_worksheet(roster)

    def _refuse_another_worksheet(self, roster: Roster) -> None:
        name = self._coursework.name
        for student, row in self.rows.items():
            if "moodle" not in row.ids:
                return
            receipts = [kept.receipt for kept in all_attempts(self._coursework, student)]
            accounts = {id_key(receipt.account) for receipt in receipts if receipt.source == "moodle"}
            if accounts and id_key(row.ids["moodle"]) not in accounts:
                raise CourseError(
                    f"{self.file.sheet.where(row.index)} calls {roster.label(student)} "
                    f"participant {row.ids['moodle']}, "
                    f"but their {name} came from participant {min(accounts)}. Is it {name}'s worksheet?"
                )

    def scale(self, points: float, allowed: bool) -> float:
        """What a mark is multiplied by."""
        maximum = self.file.maximum(self.index)
        if maximum is None or math.isclose(maximum, points, abs_tol=0.005):
            return 1.0
        if not allowed or not points:
            raise CourseError(
                f"{self._coursework.name} is out of {number(points)}, but its column in {self.file.sheet.path} "
                f"is out of {number(maximum)}. Change that in the LMS, or pass --scale."
            )
        return maximum / points

    def earlier_mark(self, student: str) -> float | None:
        return read_number(self.file.sheet.cell(self.rows[student].index, self.index))

    def excused(self) -> set[str]:
        return {student for student, row in self.rows.items() if self.file.is_excused(row, self.index)}

    def note_times(self) -> set[str]:
        """Keep the worksheet's times. Return those for whom it shows work that the class does not have."""
        times = {student: time for student, row in self.rows.items() if (time := self.file.time(row))}
        has = lambda student: self._coursework.submitted(student).is_dir()
        return {s for s, time in times.items() if not (has(s) and note_time(self._coursework, s, time))}

    def fill(self, outcomes: list[StudentOutcome], scale: float) -> dict[str, tuple[str, str]]:
        """Write the marks that there are. Return the cells that held another mark, before and after."""
        sheet, decimal_mark, overwritten = self.file.sheet, self.file.decimal_mark(), {}
        for outcome in outcomes:
            if outcome.mark is None:
                continue
            row = self.rows[outcome.student].index
            text = number(outcome.mark * scale).replace(".", decimal_mark)
            before = sheet.cell(row, self.index)
            if read_number(before) != read_number(text):
                sheet.put(row, self.index, text)
                if before not in ("", "-"):
                    overwritten[outcome.student] = before, text
        return overwritten
