"""The class's one settings file."""

import math
import secrets
import tomllib
from dataclasses import dataclass, fields
from datetime import datetime
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

import tomlkit
import tzlocal

from autograder.classroom.store.storage import write_whole
from autograder.limits import Limits
from autograder.lms.times import read_time
from course.errors import CourseError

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
cpu_seconds = {limits.cpu_seconds:g}  # for one cell; ten times the source's own time if that is more
memory_mb = {limits.memory_mb}
output_kb = {limits.output_kb}  # of printed text kept from one cell
written_mb = {limits.written_mb}  # of files that one notebook writes
submission_mb = {limits.submission_mb}  # of one student's files, unzipped
"""


@dataclass(frozen=True)
class Settings:
    seed: int
    limits: Limits
    time_zone: ZoneInfo
    late_percent_per_day: float
    practice: list[str]
    project: str
    due: dict[str, datetime]

    def in_zone(self, time: datetime) -> datetime:
        """A time that names no zone is in the class's."""
        return time.astimezone(self.time_zone) if time.tzinfo else time.replace(tzinfo=self.time_zone)

    def show(self, time: datetime) -> str:
        return f"{self.in_zone(time):%Y-%m-%d %H:%M %Z}"


def new_settings(limits: Limits, time_zone: str | None = None) -> str:
    zone = _zone(time_zone or tzlocal.get_localzone_name() or "UTC")
    return TEMPLATE.format(format=FORMAT, seed=secrets.randbits(62), limits=limits, time_zone=zone.key)


def write_due(path: Path, name: str, due: datetime) -> None:
    """Change one line, and keep the comments."""
    document = tomlkit.parse(path.read_text(encoding="utf-8-sig"))
    document.setdefault("due", tomlkit.table())[name] = due
    write_whole(path, tomlkit.dumps(document))


def read_settings(path: Path) -> Settings:
    try:
        table = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except ValueError as error:
        raise CourseError(f"{path} cannot be read: {error}.") from None
    for key in ("format", "seed"):
        if type(table.get(key)) is not int:
            raise CourseError(f"{path} must set {key} to a whole number.")
    if table["format"] > FORMAT:
        raise CourseError(
            f"{path.parent} was made by a newer release (format {table['format']}). Upgrade to open it."
        )
    _refuse_unknown(table, ["format", *(field.name for field in fields(Settings))], path)
    percent, practice = table.get("late_percent_per_day", 100), table.get("practice", [])
    if type(percent) not in (int, float) or not 0 <= percent <= 100:
        raise CourseError(f"{path}: late_percent_per_day must be a number from 0 to 100, not {percent!r}.")
    if not isinstance(practice, list) or not isinstance(project := table.get("project", ""), str):
        raise CourseError(f'{path}: practice must be a list, like ["hw0"], and project a name in quotes.')
    limits, zone = _limits(table.get("limits", {}), path), _zone(table.get("time_zone", "UTC"), f"{path}: ")
    return Settings(table["seed"], limits, zone, percent, practice, project, _due(table.get("due", {}), path))


def _zone(name: Any, where: str = "") -> ZoneInfo:
    try:
        return ZoneInfo(name)
    except (KeyError, ValueError, TypeError, OSError):
        raise CourseError(f"{where}{name!r} is not a time zone. Name one like America/Toronto.") from None


def _due(table: Any, path: Path) -> dict[str, datetime]:
    if not isinstance(table, dict):
        raise CourseError(f"{path}: due must be a [due] section.")
    try:
        return {name: read_time(str(time)) for name, time in table.items()}
    except ValueError as error:
        raise CourseError(f"{path}, under [due]: {error}") from None


def _refuse_unknown(table: dict[str, Any], known: list[str], path: Path) -> None:
    if unknown := [key for key in table if key not in known]:
        raise CourseError(f"{path} has no setting {unknown[0]!r} there. Use one of: {', '.join(known)}.")


def _limits(table: Any, path: Path) -> Limits:
    if not isinstance(table, dict):
        raise CourseError(f"{path}: limits must be a [limits] section.")
    _refuse_unknown(table, [field.name for field in fields(Limits)], path)
    for key, value in table.items():
        kinds, wanted = ((int, float), "number") if key == "cpu_seconds" else ((int,), "whole number")
        if type(value) not in kinds or not 0 < value < math.inf:
            raise CourseError(f"{path}: {key} must be a positive {wanted}, not {value!r}.")
    return Limits(**table)
