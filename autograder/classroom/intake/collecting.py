"""Takes a download into a class. What cannot be matched to a student waits in `unmatched/`."""

import shutil
import tempfile
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from autograder.classroom.intake.attempts import StoredAttempt, all_attempts, receive, stored_attempt
from autograder.classroom.intake.downloads import WANTED, read_download
from autograder.classroom.intake.matching import account_key, match
from autograder.classroom.intake.roster import Person, Roster, slug
from autograder.classroom.intake.screening import refuse_wrong_download
from autograder.classroom.store.folder import Classroom, Coursework
from autograder.classroom.store.history import log_event
from autograder.classroom.store.json_files import dump
from autograder.classroom.store.submissions import TIMESTAMP, files_in, next_numbered, write_draft
from autograder.lms.receipts import FOLDER, Attempt, Receipt
from course.errors import CourseError

NOBODY = "nobody"  # a file of this name marks unmatched work as not this class's


@dataclass
class Collected:
    source: str = ""
    students: int = 0
    new: set[str] = field(default_factory=set)  # students with an attempt that the class did not have
    loose: list[str] = field(default_factory=list)  # files that are nobody's


@dataclass(frozen=True)
class Unmatched:
    """The attempts from one account."""

    folder: Path
    attempts: list[StoredAttempt]

    @property
    def receipt(self) -> Receipt:
        return self.attempts[-1].receipt

    @property
    def dismissed(self) -> bool:
        return (self.folder / NOBODY).exists()

    def problem(self, roster: Roster) -> str:
        receipt, candidates = self.receipt, match(roster, self.receipt).candidates
        who = receipt.account if receipt.source == FOLDER else f"{receipt.account} ({receipt.name})"
        if len(candidates) == 1:
            return f"{who} has the name of {candidates[0].label}, and so has another account."
        return (
            f"{who} could be {' or '.join(p.id for p in candidates)}."
            if candidates
            else f"{who} is not on the roster."
        )


def unmatched(coursework: Coursework, *, dismissed: bool = False) -> list[Unmatched]:
    folders = sorted(coursework.folder("unmatched").glob("[!.]*"))
    found = [
        Unmatched(each, [stored_attempt(path) for path in sorted(each.glob("[0-9]*"))]) for each in folders
    ]
    return [each for each in found if each.attempts and (dismissed or not each.dismissed)]


def collect(coursework: Coursework, source: Path, *, force: bool = False) -> Collected:
    """Add a download to what the class has. Giving one twice, or an older one, changes nothing that counts."""
    classroom, name = coursework.classroom, coursework.name
    if classroom.root.is_relative_to(source.resolve()):
        raise CourseError(f"{source} holds the class itself. {WANTED}")
    if source.resolve() == classroom.root / "submitted":
        return Collected(FOLDER, len(coursework.students()))
    with classroom.locked(), tempfile.TemporaryDirectory(prefix=".unzipped-", dir=classroom.root) as scratch:
        attempts, loose = read_download(source, Path(scratch), name, classroom.assignment_names())
        if not force:
            refuse_wrong_download(coursework, source.name, attempts)
        collected = Collected(
            attempts[0].receipt.source, len({a.receipt.account for a in attempts}), loose=loose
        )
        roster = Roster(classroom)
        owners = _owners(coursework, roster, [attempt.receipt for attempt in attempts])
        for attempt in attempts:
            if not (person := owners[attempt.receipt.account]):
                _hold(coursework, attempt)
            elif receive(coursework, person.id, attempt):
                collected.new.add(person.id)
    return collected


def _owners(coursework: Coursework, roster: Roster, receipts: list[Receipt]) -> dict[str, Person | None]:
    """By account. A name decides only if no other account has it, in this download or before it."""
    matches = {receipt.account: (receipt, match(roster, receipt)) for receipt in receipts}
    accounts: dict[str, set[str]] = defaultdict(set)
    waiting = [each.receipt for each in unmatched(coursework)]
    for receipt, found in [*matches.values(), *((each, match(roster, each)) for each in waiting)]:
        if found.person:
            earlier = [kept.receipt for kept in all_attempts(coursework, found.person.id)]
            accounts[found.person.id] |= {
                r.account for r in (receipt, *earlier) if r.source == receipt.source
            }
    owners = {}
    for account, (receipt, found) in matches.items():
        person = found.person
        if person and not found.by_id and len(accounts[person.id]) > 1:
            person = None
        elif not found.candidates and not roster.is_given:
            is_folder = receipt.source == FOLDER
            person = (
                roster.add(account) if is_folder else roster.add(slug(receipt.name, account), receipt.name)
            )
            if not is_folder:
                roster.link(person, *account_key(receipt))
        owners[account] = person
    if not roster.is_given and any(person and person.keys for person in owners.values()):
        roster.save()
    return owners


def _hold(coursework: Coursework, attempt: Attempt) -> None:
    folder = coursework.folder("unmatched") / attempt.receipt.account
    if all(
        stored_attempt(path).receipt.identity != attempt.receipt.identity for path in folder.glob("[0-9]*")
    ):
        write_draft(coursework.classroom, attempt.files, dump(attempt.receipt, Receipt)).rename(
            next_numbered(folder)
        )


def retry_unmatched(coursework: Coursework) -> None:
    """Hand over what a newer roster, or a match made for another assignment, has settled."""
    with coursework.classroom.locked():
        roster = Roster(coursework.classroom)
        for held in unmatched(coursework):
            if person := _owners(coursework, roster, [held.receipt])[held.receipt.account]:
                _hand_over(coursework, held, person)


def _hand_over(coursework: Coursework, held: Unmatched, person: Person) -> None:
    for kept in sorted(held.attempts, key=lambda kept: kept.receipt.rank):
        files = {path: file for path, file in files_in(kept.folder).items() if path != TIMESTAMP}
        receive(coursework, person.id, Attempt(kept.receipt, files))
    shutil.rmtree(held.folder)


def match_account(coursework: Coursework, account: str, student: str | None) -> None:
    """Say whose unmatched work is, for the whole term. With no student, it is kept but never counted."""
    classroom, name = coursework.classroom, coursework.name
    with classroom.locked():
        roster = Roster(classroom)
        person = None if student is None else roster.find(student)
        held = next((u for u in unmatched(coursework, dismissed=True) if u.folder.name == account), None)
        if held and person:
            roster.link(person, *account_key(held.receipt))
            roster.save()
            _hand_over(coursework, held, person)
            log_event(coursework, person.id, f"the work of account {account} was matched to this student")
        elif held:
            (held.folder / NOBODY).touch()
        elif account in coursework.students():
            _settle_entry(classroom, roster, roster.people[account], person)
        else:
            raise CourseError(
                f"{name} has no unmatched work from {account}. `autograder grade {name}` lists it."
            )


def _settle_entry(classroom: Classroom, roster: Roster, entry: Person, twin: Person | None) -> None:
    """Work that came before the roster did has an entry of its own, which may be a listed student's."""
    if twin is None:
        entry.left = True
    elif any((classroom.root / "submitted" / twin.id).glob("*")):
        raise CourseError(
            f"{entry.label} and {twin.label} have both handed in work, so they cannot be made one."
        )
    else:
        roster.merge(entry, twin)
    roster.save()
