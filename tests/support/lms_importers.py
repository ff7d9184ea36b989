"""What each LMS would hold after an upload: its import rules, as docs/lms.md lists them, and nothing else.

Canvas's and Moodle's rules were read from their source, and Brightspace's from its help pages.
"""

import csv
import io
import re
import zipfile
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from pathlib import PurePosixPath


def _rows(path, delimiter=",", encoding="utf-8"):
    return list(csv.reader(io.StringIO(path.read_bytes().decode(encoding), newline=""), delimiter=delimiter))


def _members(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


@dataclass
class CanvasCourse:
    marks: dict = field(default_factory=dict)  # by student's number and assignment's title
    attachments: dict = field(default_factory=dict)  # by number: the owner, and the file's name
    comments: dict = field(default_factory=dict)  # by student's number: a file's name and content

    def submit(self, entries):
        """Learn the current attachments from the names in a download."""
        for name in entries:
            if match := re.search(r"_(\d+)_(\d+)_(.+)", name):
                self.attachments[match[2]] = int(match[1]), match[3]

    def import_grades(self, path):
        readings = [_rows(path, delimiter) for delimiter in ",;"]
        header, *rows = max(readings, key=lambda rows: len(rows[0]))
        logins = {("SIS User ID", "SIS Login ID"): 2, ("SIS Login ID", "Section"): 1}.get(
            tuple(header[2:4]), 0
        )
        if not ("Student" in header[0] and "ID" in header[1] and "Section" in header[2 + logins]):
            raise ValueError("Invalid header row")
        for row in (row for row in rows if "Points Possible" not in row[0] and any(row)):
            for heading, cell in list(zip(header, row, strict=True))[3 + logins :]:
                key = int(row[1]), heading.rpartition(" (")[0]
                if not cell.strip():
                    self.marks.pop(key, None)
                else:
                    self.marks[key] = "EX" if cell.upper() == "EX" else float(cell.replace(",", "."))

    def import_feedback(self, path):
        for name, content in _members(path).items():
            numbers = [part for part in PurePosixPath(name).name.split("_") if part.isdecimal()]
            owner, own_name = self.attachments.get(numbers[1], (None, "")) if numbers[1:] else (None, "")
            if owner and owner == int(numbers[0]):
                self.comments[owner] = own_name, content


@dataclass
class MoodleRecord:
    modified: datetime
    grade: float | None = None
    comment: str = ""
    files: dict = field(default_factory=dict)


@dataclass
class MoodleAssignment:
    """Its language decides three headings, the word before a participant's number, and the decimal mark."""

    maximum: float = 20
    records: dict = field(default_factory=dict)  # by participant
    now: datetime = field(default_factory=lambda: datetime.now() + timedelta(hours=1))
    headings: tuple = ("Identifier", "Grade", "Last modified (grade)", "Feedback comments")
    participant: str = "Participant "
    decimal_mark: str = "."

    @property
    def marks(self):
        return {number: record.grade for number, record in self.records.items()}

    def import_grades(self, path):
        header, *rows = _rows(path, encoding="utf-8-sig")
        identifier, grade, modified = map(header.index, self.headings[:3])
        for row in rows:
            assert len(row) == len(header)
            number = int(row[identifier][len(self.participant) :])
            if number in self.records and self.records[number].modified > _php_time(row[modified]):
                continue
            mark = re.match(
                r"\d+(\.\d+)?", row[grade].replace(self.decimal_mark, ".")
            )  # PHP reads what it can
            if mark and float(mark[0]) <= self.maximum:
                record = self.records.setdefault(number, MoodleRecord(self.now))
                record.grade, record.modified = float(mark[0]), self.now
            if self.headings[3] in header and number in self.records:
                self.records[number].comment = row[header.index(self.headings[3])]

    def import_feedback(self, path):
        for name, content in _members(path).items():
            pieces = name.partition("/")[0].split("_")
            if len(pieces) >= 4 and pieces[1].isdecimal() and pieces[2] == "assignsubmission":
                record = self.records.setdefault(int(pieces[1]), MoodleRecord(self.now))
                record.files[PurePosixPath(name).name] = content


def _php_time(text):
    """With the minute's grace that Moodle allows. PHP reads English and ISO dates, and takes the rest as 1970."""
    for layout in ("%A, %d %B %Y, %I:%M %p", "%Y-%m-%d %H:%M"):
        try:
            return datetime.strptime(text, layout) + timedelta(minutes=1)
        except ValueError:
            continue
    return datetime(1970, 1, 1)


@dataclass
class BrightspaceCourse:
    marks: dict = field(default_factory=dict)  # by username and grade item
    can_exceed: bool = False

    def import_grades(self, path):
        header, *rows = _rows(path, encoding="utf-8-sig")
        if header[-1] != "End-of-Line Indicator" or any(row[-1] != "#" for row in rows):
            raise ValueError("Each line must end with the indicator")
        for row in rows:
            cells = dict(zip(header, row, strict=True))
            for heading, cell in cells.items():
                if cell and (item := re.fullmatch(r"(.+) Points Grade <Numeric MaxPoints:(\d+)>", heading)):
                    mark = float(cell) if self.can_exceed else min(float(cell), float(item[2]))
                    self.marks[cells["Username"].lstrip("#"), item[1]] = mark
