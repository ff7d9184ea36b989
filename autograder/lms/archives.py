"""Unpacks a bulk download, within limits."""

import errno
import os
import re
import shutil
import stat
import struct
import time
import zipfile
import zlib
from contextlib import suppress
from pathlib import Path, PurePosixPath

from course.core.errors import CourseError

MAX_ENTRIES = 20_000
MAX_GIGABYTES = 4  # unzipped
UTF8_FLAG = 0x800
UNICODE_PATH = 0x7075  # an extra field with the name in UTF-8, which Python reads only from 3.12 on


def unpack(archive: Path, into: Path) -> dict[str, Path]:
    """The files by their names in the zip. On disk they are numbered, so no name in it is ever a path."""
    try:
        with zipfile.ZipFile(archive) as opened:
            members = [(_name(member), member) for member in opened.infolist()]
            _check(archive, members)
            files: dict[str, Path] = {}
            for number, (name, member) in enumerate(members):
                if name.endswith("/") or stat.S_ISLNK(member.external_attr >> 16):
                    continue
                path, name = into / str(number), PurePosixPath(name).as_posix()
                with opened.open(member) as packed, path.open("wb") as unpacked:
                    shutil.copyfileobj(packed, unpacked)
                os.utime(path, (time.time(), time.mktime((*member.date_time, 0, 0, -1))))
                stem, suffix = os.path.splitext(name)  # noqa: PTH122
                files[f"{stem} ({number}){suffix}" if name in files else name] = path
            return files
    except CourseError:
        raise
    except Exception as error:  # each compression method has errors of its own
        if isinstance(error, OSError) and error.errno not in (None, errno.EINVAL):
            raise  # the disk's fault, such as being full, and not the zip's
        raise CourseError(f"{archive} cannot be unzipped ({error}). Download it again.") from None


def _name(member: zipfile.ZipInfo) -> str:
    name = member.orig_filename
    if not member.flag_bits & UTF8_FLAG:
        stored = name.encode("cp437")
        with suppress(UnicodeDecodeError):  # many tools write UTF-8 without saying so
            name = (_unicode_path(member.extra, stored) or stored).decode()
    return name.partition("\0")[0].replace("\\", "/")


def _unicode_path(extra: bytes, stored_name: bytes) -> bytes | None:
    while len(extra) >= 4:
        kind, size = struct.unpack_from("<HH", extra)
        field, extra = extra[4 : 4 + size], extra[4 + size :]
        if kind == UNICODE_PATH and field[:5] == struct.pack("<BL", 1, zlib.crc32(stored_name)):
            return field[5:]
    return None


def _check(archive: Path, members: list[tuple[str, zipfile.ZipInfo]]) -> None:
    refusal = f"{archive} is refused, and nothing was taken from it:"
    if len(members) > MAX_ENTRIES:
        raise CourseError(f"{refusal} it has more than {MAX_ENTRIES:,} entries. Download it in parts.")
    # zipfile stops reading a member at its stated size, so the statement can be trusted.
    if sum(member.file_size for _, member in members) > MAX_GIGABYTES * 2**30:
        raise CourseError(f"{refusal} it unzips to more than {MAX_GIGABYTES} GB. Download it in parts.")
    for name, member in members:
        if re.match(r"/|[A-Za-z]:/", name) or ".." in name.split("/"):
            raise CourseError(f"{refusal} the path {name!r} leads outside it.")
        if member.flag_bits & 1:
            raise CourseError(f"{refusal} {name!r} needs a password.")
