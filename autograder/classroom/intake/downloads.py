"""Reads what a TA gives to `grade`: an LMS's download, zipped or not, or one folder a student."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from zipfile import is_zipfile

from autograder.classroom.store.submissions import TIMESTAMP, digest, files_in, read_timestamp
from autograder.engine.notebooks.submission import is_clutter
from autograder.lms.archives import unpack
from autograder.lms.receipts import FOLDER, Attempt, Receipt
from autograder.lms.recognition import lms_attempts
from course.errors import CourseError

WANTED = "Give the bulk download of Brightspace, Canvas or Moodle, or a folder with one subfolder a student."
Files = dict[str, Path]


def read_download(
    source: Path, scratch: Path, name: str, assignments: Collection[str]
) -> tuple[list[Attempt], list[str]]:
    """The attempts at `name`, oldest first, and the files that are nobody's. A zip is unpacked into `scratch`."""
    if not source.exists():
        raise CourseError(f"There is no {source}. {WANTED}")
    if source.suffix.lower() == ".ipynb":
        raise CourseError(f"{source} is one notebook. Say whose with --student.")
    if source.is_file() and source.suffix.lower() != ".zip" and not is_zipfile(source):
        raise CourseError(f"{source} is not a zip. {WANTED}")
    found = files_in(source) if source.is_dir() else unpack(source, scratch)
    files = {path: file for path, file in found.items() if not is_clutter(path.removesuffix(TIMESTAMP))}
    attempts, loose = lms_attempts(files)
    if not attempts and (inner := _unwrapped(files)):
        attempts, loose = lms_attempts(inner)
        # One folder that holds only folders is a wrapper in a zip, and a student's where the TA has named a folder.
        if not source.is_dir() and all("/" in path for path in inner) and not _unwrapped(inner):
            files = inner
    if not attempts:
        empty = [p.name for p in source.glob("[!._]*") if p.is_dir() and not p.is_symlink()]
        attempts, loose = _by_folder(files, empty, name, assignments), [p for p in files if "/" not in p]
    if not attempts:
        raise CourseError(f"{source} holds no submission that can be told from its name. {WANTED}")
    now = datetime.now(UTC)
    stamped = [
        Attempt(replace(a.receipt, identity=f"{digest(a.files)} {a.receipt.time}", collected=now), a.files)
        for a in sorted(attempts, key=lambda attempt: attempt.receipt.rank)
    ]
    return stamped, [path for path in loose if path != "index.html"]


def _unwrapped(files: Files) -> Files:
    """What is inside the one folder that holds everything, if there is one."""
    tops = {path.partition("/")[0] for path in files}
    wrapped = len(tops) == 1 and all("/" in path for path in files)
    return {path.partition("/")[2]: file for path, file in files.items()} if wrapped else {}


def _by_folder(files: Files, folders: list[str], name: str, assignments: Collection[str]) -> list[Attempt]:
    owned: dict[str, Files] = defaultdict(dict, {folder: {} for folder in folders})
    for path, file in files.items():
        student, _, rest = path.partition("/")
        if rest:
            owned[student][rest] = file
    attempts = []
    for student, own in sorted(owned.items()):
        tops = {path.partition("/")[0] for path in own}
        # nbgrader's own layout has a further level, for the assignment.
        if name in tops and not any(top.endswith(".ipynb") for top in tops):
            own = {path.partition("/")[2]: file for path, file in own.items() if path.startswith(f"{name}/")}
        elif tops and tops <= set(assignments):
            continue
        stamp = read_timestamp(own.pop(TIMESTAMP)) if TIMESTAMP in own else None
        attempts.append(
            Attempt(Receipt(FOLDER, student, student, time=stamp and stamp.replace(tzinfo=UTC)), own)
        )
    return attempts
