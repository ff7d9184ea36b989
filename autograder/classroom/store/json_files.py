"""Dataclasses as JSON files."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError

from course.core.errors import CourseError
from course.tools.shared.files import write

T = TypeVar("T")
_adapter: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)


def dump(value: T, kind: type[T]) -> bytes:
    return _adapter(kind).dump_json(value, indent=1)


def store(path: Path, value: T, kind: type[T]) -> None:
    write(path, dump(value, kind))


def load(path: Path, kind: type[T]) -> T | None:
    """What `store` wrote, or None if it never did."""
    try:
        return _adapter(kind).validate_json(path.read_bytes())
    except FileNotFoundError:
        return None
    except ValidationError as error:
        raise CourseError(
            f"{path} is damaged ({error.errors()[0]['msg']}). Restore it from a backup."
        ) from None
