"""Moodle's download: `Ada Good_31337_assignsubmission_file/hw1.ipynb`. Its worksheet is in `moodle_worksheet`."""

import re
from dataclasses import replace

from autograder.lms.base import Entry, Lms, is_commonest
from autograder.lms.names import name_forms, squashed
from autograder.lms.receipts import Attempt, Receipt
from course.core.errors import CourseError

ENTRY = re.compile(
    r"(?P<prefix>(?P<name>[^/]*?)_(?P<account>\d+)_assignsubmission_[a-z]+(?:_?/|_))(?P<file>.+)"
)
# Students who are in no group share a "Default group", which has no number.
DEFAULT_GROUP = re.compile(r"[^/_]+_assignsubmission_[a-z]+[/_].+")
MOST_NAMESAKES = 2  # a whole download under one name, from more accounts than this, is anonymous


class Moodle(Lms):
    source, title = "moodle", "Moodle"
    times_in_grade_file = True
    renumbers_students = True
    advice_on_names = (
        "Moodle hides the names under anonymous submissions. Choose Reveal student identities, or ask someone "
        "who may see them, and give the worksheet that you then download as the roster."
    )

    def read_entry(self, path: str) -> tuple[Receipt, str] | None:
        if not (match := ENTRY.fullmatch(path)):
            return None
        return Receipt(self.source, match["account"], match["name"], match["prefix"]), match["file"]

    def attempts(self, entries: list[Entry]) -> list[Attempt]:
        attempts = super().attempts(entries)
        if len(attempts) > MOST_NAMESAKES and len({attempt.receipt.name for attempt in attempts}) == 1:
            # The name is "Participant" in the teacher's language.
            return [replace(each, receipt=replace(each.receipt, name="Participant")) for each in attempts]
        return attempts

    def receipt_for(self, entries: list[Entry]) -> Receipt:
        """The names do not order attempts, but the dates of the files do."""
        return replace(entries[0].receipt, rank=max(entry.path.stat().st_mtime for entry in entries))

    def refuse_unusable(self, paths: list[str]) -> None:
        if is_commonest(DEFAULT_GROUP, paths):
            raise CourseError(
                f"This is Moodle's download of a group assignment, which names no student. {self.advice_on_groups}"
            )

    def keys(self, receipt: Receipt) -> list[str]:
        """A group's number may also be some participant's, so a number alone is not enough."""
        return [f"{receipt.account} {squashed(receipt.name)}", receipt.account]

    def is_anonymous(self, receipt: Receipt) -> bool:
        return squashed(receipt.name) == "participant"

    def has_name(self, receipt: Receipt, name: str) -> bool:
        """Older versions give each member a copy of a group's work, as `Team A-Ada Good`."""
        written = squashed(receipt.name)
        return not name or self.is_anonymous(receipt) or any(form in written for form in name_forms(name))
