"""Reading a TOML file of settings that a person has edited."""

import tomllib
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError
from pydantic_core import ErrorDetails

from course.core.errors import CourseError

#: Pydantic's complaints, as someone who writes TOML would put them. Any other is passed on as it is.
COMPLAINTS = {
    "extra_forbidden": "is not a setting",
    "missing": "must be set",
    "int_type": "should be a whole number",
    "float_type": "should be a number",
    "string_type": "should be text in quotes",
    "date_type": "should be a date such as 2027-01-25, with no time and no quotes",
    "list_type": "should be a list: [...], or entries that each start with [[{name}]]",
    "dict_type": "should be a table, [{name}]",
    "model_type": "should be a table, [{name}]",
}


class Table(BaseModel):
    """A table of settings. A misspelt key or a value of another type is refused, never guessed at."""

    model_config = ConfigDict(strict=True, extra="forbid", frozen=True)


T = TypeVar("T", bound=Table)


def read_settings_file(path: Path, kind: type[T], *, newest_format: int) -> T:
    try:
        table = tomllib.loads(path.read_text("utf-8-sig"))
        version = table.get("format")
        if isinstance(version, int) and version > newest_format:
            raise CourseError(f"{path} was made by a newer release (format {version}). Upgrade to open it.")
        return kind.model_validate(table)
    except UnicodeDecodeError as error:
        raise CourseError(f"{path} is not UTF-8 text. Save it again as UTF-8.") from error
    except tomllib.TOMLDecodeError as error:
        raise CourseError(f"Mend {path}: {error}.") from error
    except ValidationError as error:
        raise CourseError(f"Mend {path}: {in_words(error.errors()[0])}.") from error


def in_words(fault: ErrorDetails) -> str:
    name = ".".join(part for part in fault["loc"] if isinstance(part, str) and part != "[key]")
    if fault["type"] in COMPLAINTS:
        return f"`{name}` {COMPLAINTS[fault['type']].format(name=name)}"
    cause = fault["msg"].removeprefix("Value error, ").rstrip(".")
    return f"`{name}`{cause.removeprefix('Input')}" if cause.startswith("Input ") else f"at `{name}`, {cause}"
