"""How late an attempt is, by the clock on the wall in the class's time zone."""

import math
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from autograder.classroom.store.settings import Settings
from autograder.classroom.term.arithmetic import late_penalty
from autograder.classroom.term.decisions import Extension
from autograder.lms.receipts import Receipt
from autograder.lms.recognition import lms_of


@dataclass(frozen=True)
class Lateness:
    days: int | None = 0  # each day begun; None if late by an unknown time
    remark: str = ""

    def penalty(self, settings: Settings) -> float | None:
        """The share of the full points that is lost, or None if it cannot be known."""
        return late_penalty(self.days, settings.late_percent_per_day)


def deadline(settings: Settings, due: datetime | None, extension: Extension | None) -> datetime | None:
    """One student's due time. An extension never brings it forward."""
    due = due and settings.in_zone(due)
    if extension and extension.until:
        until = settings.in_zone(extension.until)
        return max(until, due or until)
    return due and due + timedelta(days=extension.days if extension else 0)


def lateness(
    settings: Settings, due: datetime | None, extension: Extension | None, receipt: Receipt
) -> Lateness:
    limit = deadline(settings, due, extension)
    if limit and receipt.handed_in:
        # Work due at 23:59 is on time at 23:59:40.
        time = settings.in_zone(receipt.handed_in).replace(second=0, microsecond=0)
        if time.astimezone(UTC) <= limit.astimezone(UTC):
            return Lateness()
        days = max(1, math.ceil((time - limit) / timedelta(days=1)))
        return Lateness(days, f"handed in {settings.show(time)}, due {settings.show(limit)}")
    lms = lms_of(receipt)
    if receipt.late and extension:
        return Lateness(
            0, f"marked LATE by {lms.title}, which gives no time, and taken to be within the extension"
        )
    if receipt.late:
        return Lateness(None, f"marked LATE by {lms.title}")
    return Lateness(
        0, "no time is known, so it counts as on time" if limit and not lms.flags_late_work else ""
    )
