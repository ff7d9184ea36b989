"""The class's one settings file."""

import secrets
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any
from zoneinfo import ZoneInfo

import tomlkit
import tzlocal
from pydantic import Field, PlainValidator, ValidationInfo, WrapValidator, field_validator

from autograder.limits import Limits
from autograder.lms.times import read_time
from course.core.errors import CourseError
from course.tools.shared.files import write
from course.tools.staff.settings_file import Table, read_settings_file

FILE_NAME = "autograder.toml"
FORMAT = 1

TEMPLATE = """\
# Settings of this class. After a change, `autograder grade` regrades what it could affect.

format = {format}  # of this folder; leave it as it is
seed = {seed}  # hidden tests draw their instances from it, so keep it from students
time_zone = "{time_zone}"  # of due times, and of the times that the LMS shows you
late_percent_per_day = 100  # of the full points, for each day begun; at 100, late work earns nothing
practice = ["hw0"]  # left out of the term's total
project = "project"  # counts only in place of a homework: see `autograder project`

[due]  # `autograder due hw1 "2027-02-03 23:59"` adds a line here

[limits]
cpu_seconds = {limits.cpu_seconds:g}  # for one cell, unless its assignment asks for more
memory_mb = {limits.memory_mb}
output_kb = {limits.output_kb}  # of printed text kept from one cell
written_mb = {limits.written_mb}  # of files that one notebook writes
submission_mb = {limits.submission_mb}  # of one student's files, unzipped

# Each assignment counts in the total by its points. To weight them otherwise, list them all like this:
# [weights]
# hw1 = 10
# final = 40
"""


def _zone(name: Any) -> ZoneInfo:
    try:
        return ZoneInfo(name)
    except (KeyError, ValueError, TypeError, OSError):
        raise ValueError(f"{name!r} is not a time zone. Name one like America/Toronto.") from None


Whole = Annotated[int, Field(gt=0)]
# Checked, but kept as typed: a result's fingerprint tells 30 from 30.0.
Seconds = Annotated[
    float, Field(gt=0, allow_inf_nan=False), WrapValidator(lambda typed, check: check(typed) and typed)
]


class LimitsTable(Table):
    cpu_seconds: Seconds = Limits.cpu_seconds
    memory_mb: Whole = Limits.memory_mb
    output_kb: Whole = Limits.output_kb
    written_mb: Whole = Limits.written_mb
    submission_mb: Whole = Limits.submission_mb


class Settings(Table):
    format: int
    seed: int
    time_zone: Annotated[ZoneInfo, PlainValidator(_zone)] = ZoneInfo("UTC")
    late_percent_per_day: Annotated[float, Field(ge=0, le=100)] = 100
    practice: list[str] = Field(default_factory=list)
    project: str = ""
    due: dict[str, Annotated[datetime, PlainValidator(lambda time: read_time(str(time)))]] = Field(
        default_factory=dict
    )
    weights: dict[str, Annotated[float, Field(ge=0, allow_inf_nan=False)]] = Field(default_factory=dict)
    limits_table: LimitsTable = Field(LimitsTable(), alias="limits")

    @field_validator("weights")
    @classmethod
    def _refuse_unused_weights(cls, weights: dict[str, float], others: ValidationInfo) -> dict[str, float]:
        for name in filter(weights.get, weights):
            if name == others.data.get("project"):
                raise ValueError(f"remove {name}: it takes the weight of the homework that it replaces")
            if name in others.data.get("practice", ()):
                raise ValueError(f"{name} has a weight, but this file also lists it under `practice`")
        return weights

    @property
    def limits(self) -> Limits:
        return Limits(**dict(self.limits_table))

    def in_zone(self, time: datetime) -> datetime:
        """A time that names no zone is in the class's."""
        return time.astimezone(self.time_zone) if time.tzinfo else time.replace(tzinfo=self.time_zone)

    def show(self, time: datetime) -> str:
        return f"{self.in_zone(time):%Y-%m-%d %H:%M %Z}"


def new_settings(limits: Limits, time_zone: str | None = None) -> str:
    try:
        zone = _zone(time_zone or tzlocal.get_localzone_name() or "UTC")
    except ValueError as error:
        raise CourseError(str(error)) from None
    return TEMPLATE.format(format=FORMAT, seed=secrets.randbits(62), limits=limits, time_zone=zone.key)


def write_due(path: Path, name: str, due: datetime) -> None:
    """Change one line, and keep the comments."""
    document = tomlkit.parse(path.read_text(encoding="utf-8-sig"))
    document.setdefault("due", tomlkit.table())[name] = due
    write(path, tomlkit.dumps(document))


def read_settings(path: Path) -> Settings:
    return read_settings_file(path, Settings, newest_format=FORMAT)
