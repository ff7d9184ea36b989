"""What a download says about one attempt."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

# The sources of attempts that no LMS has named.
FOLDER = "folder"  # a folder that is named after its student
LOOSE = "loose"  # a notebook that lay in a download with nothing to say whose it is


@dataclass(frozen=True)
class Receipt:
    """It is stored as JSON beside the attempt. A time without a zone is in the class's."""

    source: str  # brightspace, canvas, moodle, gradescope, folder or loose
    account: str  # the LMS's number for the student, or the folder's name
    name: str = ""
    prefix: str = ""  # a file whose name starts with this goes back to the same student
    time: datetime | None = None
    late: bool = False  # Canvas gives no time, only this
    rank: float = 0  # higher for a newer attempt from the same source
    identity: str = ""  # the same each time that this attempt is downloaded
    collected: datetime | None = None  # the last download that held it was made no later than this
    time_by_hand: datetime | None = None
    collected_by_hand: bool = False  # whether a TA gave the time of the download
    zip_date: datetime | None = None  # the newest date on a file in that download, by the LMS's clock
    school_id: str = ""  # a student number, which some schools put before the name
    attachment: str = ""  # Canvas gives the feedback this name, which is that of one of the student's files

    @property
    def handed_in(self) -> datetime | None:
        return self.time_by_hand or self.time


@dataclass(frozen=True)
class Attempt:
    receipt: Receipt
    files: dict[str, Path]  # by the names that the student gave them
