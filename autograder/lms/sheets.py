"""A CSV file as a spreadsheet saved it, which can be written back the same way."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from bs4.dammit import EncodingDetector

from course.core.errors import CourseError

DELIMITERS = ",;\t|"
WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
NUMBER = re.compile(r"-?\d+(?:[.,]\d+)?(?:[eE][-+]?\d+)?")


@dataclass
class Sheet:
    path: Path
    rows: list[list[str]]
    delimiter: str
    newline: str
    encoding: str
    byte_order_mark: bytes

    def raw(self, row: int, column: int | None) -> str:
        """The cell as it was saved. A spreadsheet leaves out the empty cells at the end of a row."""
        cells = self.rows[row]
        return cells[column] if column is not None and column < len(cells) else ""

    def cell(self, row: int, column: int | None) -> str:
        """The cell without stray spaces or invisible characters."""
        text = " ".join(unicodedata.normalize("NFKC", self.raw(row, column)).split())
        return text if text.isprintable() else "".join(filter(str.isprintable, text))

    def put(self, row: int, column: int, text: str) -> None:
        self.rows[row] += [""] * (column + 1 - len(self.rows[row]))
        self.rows[row][column] = text

    def where(self, row: int) -> str:
        return f"{self.path}, row {row + 1}"

    def encode(self, rows: list[list[str]]) -> bytes:
        """These rows, with this file's delimiter, line ends and encoding."""
        return self.byte_order_mark + _csv(rows, self.delimiter, self.newline).encode(self.encoding)


def utf8_csv(rows: list[list[str]]) -> bytes:
    return _csv(rows, ",", "\n").encode()


def _csv(rows: list[list[str]], delimiter: str, newline: str) -> str:
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, lineterminator=newline).writerows(rows)
    return text.getvalue()


def readings(path: Path, encoding: str | None = None) -> Iterator[Sheet]:
    """The file under each delimiter. Only a header that makes sense can tell which is right."""
    data = path.read_bytes()
    if data.startswith(WORKBOOKS):
        raise CourseError(f"{path} is a workbook or a zip, not a CSV file. Save it as CSV UTF-8.")
    content, marked_as = EncodingDetector.strip_byte_order_mark(data)
    encoding = marked_as or encoding or "utf-8"
    text = _decode(path, content, encoding)
    newline = re.search(r"\r\n?|\n", text)
    for delimiter in sorted(DELIMITERS, key=text.count, reverse=True):
        try:
            rows = list(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter))
        except csv.Error as error:
            raise CourseError(f"{path} is not a CSV file: {error}.") from None
        mark = data.removesuffix(content)
        yield Sheet(path, rows, delimiter, newline[0] if newline else "\n", encoding, mark)


def _decode(path: Path, content: bytes, encoding: str) -> str:
    """Nothing in a file tells Windows's encodings apart: one byte is Ł in Warsaw and £ in London."""
    try:
        return content.decode(encoding)
    except LookupError:
        raise CourseError(f"{encoding!r} is not an encoding. Name one such as windows-1252.") from None
    except UnicodeDecodeError as error:
        line = len(content[: error.start + 1].splitlines())
        shown = content.splitlines()[line - 1].decode(encoding, errors="replace")[:80]
        raise CourseError(
            f"{path} is not in {encoding.upper()}: line {line} reads {shown!r}. Save it as CSV UTF-8, or name its "
            "encoding: Excel's plain CSV needs `--encoding windows-1252` in Western Europe and the Americas, and "
            "`--encoding windows-1250` in Central Europe."
        ) from None


def read_number(text: str) -> float | None:
    """A mark, with a decimal point or comma. No mark has thousands."""
    return float(text.replace(",", ".")) if NUMBER.fullmatch(text) else None
