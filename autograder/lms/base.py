"""What differs between the downloads of the LMSs. Each has a subclass of `Lms` in its own module."""

import re
from collections import defaultdict
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from autograder.lms.receipts import FOLDER, Attempt, Receipt
from course.core.errors import CourseError

LONGEST_NAME = 200  # bytes; an LMS allows names that a disk does not
UNDATED = 1980  # the first year that a zip can hold, which tools write when they have no date


@dataclass(frozen=True)
class Entry:
    """One file in a download."""

    receipt: Receipt
    name: str  # as the student gave it
    path: Path


class Lms:
    """The defaults describe work that came from no LMS, such as a folder with a subfolder for each student."""

    source = FOLDER  # as receipts record it; also the kind of id that its grade file gives, if any
    title = "folders"
    flags_late_work = False  # it says that work is late, but never when it came
    times_in_grade_file = False  # the download has no times, but the grade file has
    renumbers_students = False  # an account's number lasts for one assignment only
    number_is_personal = False  # an account's number is one student's, whatever name comes with it
    username_before_name = False  # at some schools, as in `agood Ada Good`
    account_is_email = False  # so a roster that has addresses knows it
    has_plain_names = False  # a file that is none of its own can have such a name by chance
    advice_on_names = "Add a column with each student's name."
    advice_on_groups = (
        "To grade a group's work, copy it into one folder for each member, named by the member's id, "
        "and give `grade` the folder that holds those."
    )

    def read_entry(self, path: str) -> tuple[Receipt, str] | None:
        """What a name in the download says, and the part of it that the student chose. None if it is foreign."""
        return None

    def entries(self, files: dict[str, Path]) -> list[Entry]:
        """Those of a download's files that this LMS has named."""
        return [Entry(*found, file) for path, file in files.items() if (found := self.read_entry(path))]

    def attempts(self, entries: list[Entry]) -> list[Attempt]:
        """The files of a download, gathered into attempts."""
        newest = datetime.fromtimestamp(max(entry.path.stat().st_mtime for entry in entries))
        zip_date = newest if newest.year > UNDATED else None
        groups: dict[object, list[Entry]] = defaultdict(list)
        for entry in entries:
            groups[entry.receipt.account, entry.receipt.time].append(entry)
        return [
            Attempt(replace(self.receipt_for(group), zip_date=zip_date), _files(group))
            for group in groups.values()
        ]

    def receipt_for(self, entries: list[Entry]) -> Receipt:
        """The one receipt of an attempt that has these files."""
        return entries[0].receipt

    def refuse_unusable(self, paths: list[str]) -> None:
        """Raise a CourseError if these are the names in a kind of download that cannot be graded."""

    def keys(self, receipt: Receipt) -> list[str]:
        """The ids under which a roster remembers this account. The first is enough to match it."""
        return [receipt.account]

    def is_test_account(self, receipt: Receipt) -> bool:
        return False

    def is_anonymous(self, receipt: Receipt) -> bool:
        return False

    def has_name(self, receipt: Receipt, name: str) -> bool:
        """Whether the attempt came under this student's name, and so not under a group's."""
        return True

    def feedback_file(self, receipt: Receipt, stem: str, page: bytes) -> tuple[str, bytes] | None:
        """The name and content under which an HTML page reaches the student, or None if nothing would."""
        return (f"{receipt.prefix}{stem}.html", page) if receipt.prefix else None


def is_commonest(pattern: re.Pattern[str], paths: list[str]) -> bool:
    """Whether at least half of the notebooks' names fit, or of all names if there is no notebook."""
    paths = [path for path in paths if path.lower().endswith(".ipynb")] or paths
    return 0 < len(paths) <= 2 * sum(bool(pattern.fullmatch(path)) for path in paths)


def _files(entries: list[Entry]) -> dict[str, Path]:
    files: dict[str, Path] = {}
    for number, entry in enumerate(entries, 1):
        parts = entry.name.split("/")
        if entry.name.startswith("/") or ".." in parts:
            raise CourseError(
                f"The download is refused: the name {entry.receipt.prefix + entry.name!r} leads outside it."
            )
        name = "/".join(
            part.encode(errors="replace")[-LONGEST_NAME:].decode(errors="ignore") for part in parts
        )
        files[f"{number}/{name}" if name in files else name] = entry.path
    return files
