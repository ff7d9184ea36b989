"""Decides whose an attempt is. Where there is any doubt, it is nobody's until a person says."""

from dataclasses import dataclass

from autograder.classroom.intake.roster import Person, Roster
from autograder.lms.names import squashed, words
from autograder.lms.receipts import FOLDER, Receipt


@dataclass(frozen=True)
class Match:
    candidates: list[Person]
    by_id: bool = False

    @property
    def person(self) -> Person | None:
        return self.candidates[0] if len(self.candidates) == 1 else None


def account_key(receipt: Receipt) -> tuple[str, str]:
    """Brightspace's numbers are undocumented, so one is trusted only together with the same name."""
    suffix = f" {squashed(receipt.name)}" if receipt.source == "brightspace" else ""
    return receipt.source, receipt.account + suffix


def match(roster: Roster, receipt: Receipt) -> Match:
    if known := roster.with_key(*account_key(receipt)):
        return Match(known, by_id=True)
    if receipt.source == FOLDER:
        exact = [roster.people[receipt.account]] if receipt.account in roster.people else []
        if known := exact or (roster.with_key("id", receipt.account) if roster.is_given else []):
            return Match(known, by_id=True)
    if not roster.is_given and receipt.source != "moodle":
        return Match([])
    named = roster.named(receipt.name)
    if receipt.source == "canvas" and all("canvas" in person.kinds() for person in named):
        return Match([])  # someone with another Canvas id is another person
    if receipt.source == "brightspace" and not named:
        username, _, rest = receipt.name.partition(" ")
        agrees = lambda person: not person.name or set(words(rest)) & set(words(person.name))
        return Match(list(filter(agrees, roster.with_key("username", username))), by_id=True)
    return Match(named)
