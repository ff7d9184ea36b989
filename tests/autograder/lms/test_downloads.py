"""The names inside a bulk download, and its limits."""

import errno
import struct
import zipfile
import zlib
from datetime import datetime

import pytest

from autograder.lms import archives
from autograder.lms.base import Entry
from autograder.lms.recognition import LMSS
from course.core.errors import CourseError


def attempt_named(path, file):
    """By the first LMS that knows the name."""
    lms, found = next((lms, found) for lms in LMSS.values() if (found := lms.read_entry(path)))
    return lms.attempts([Entry(*found, file)])[0]


@pytest.mark.parametrize(
    ("path", "source", "account", "name", "file"),
    [
        (
            "101-555 - Ada Good - Oct 1, 2026 905 PM - hw1.ipynb",
            "brightspace",
            "101",
            "Ada Good",
            "hw1.ipynb",
        ),
        (
            "101-555 - Ada Good - Oct 1, 2026 905 PM/a - b.ipynb",
            "brightspace",
            "101",
            "Ada Good",
            "a - b.ipynb",
        ),
        (
            "1-5 - Al B - C - Oct 1, 2026 905 PM - x_1_2_y.ipynb",
            "brightspace",
            "1",
            "Al B - C",
            "x_1_2_y.ipynb",
        ),
        (
            "12-67 - A00123456_Ada Good_Oct 1, 2026 905 PM_hw_1.ipynb",
            "brightspace",
            "12",
            "Ada Good",
            "hw_1.ipynb",
        ),
        (
            "12-67 - A00123456_Ada Good_Oct 1, 2026 905 PM/a - b.ipynb",
            "brightspace",
            "12",
            "Ada Good",
            "a - b.ipynb",
        ),
        (
            "1-5 - a_b Al B - Oct 1, 2026 905 PM - x_May 2026 1200_y",
            "brightspace",
            "1",
            "a_b Al B",
            "x_May 2026 1200_y",
        ),
        ("goodada_4711_90001_hw1.ipynb", "canvas", "4711", "goodada", "hw1.ipynb"),
        ("de_la_cruzana_LATE_47_9_hw_1_2_x-1.ipynb", "canvas", "47", "de_la_cruzana", "hw_1_2_x-1.ipynb"),
        ("goodada_4711_text.html", "canvas", "4711", "goodada", "text.html"),
        ("Ada Good_31337_assignsubmission_file/hw1.ipynb", "moodle", "31337", "Ada Good", "hw1.ipynb"),
        ("Ada Good_31337_assignsubmission_file_/a/hw1.ipynb", "moodle", "31337", "Ada Good", "a/hw1.ipynb"),
        (
            "Ada Good_31337_assignsubmission_file_hw_1_2_.ipynb",
            "moodle",
            "31337",
            "Ada Good",
            "hw_1_2_.ipynb",
        ),
    ],
)
def test_a_name_tells_the_lms_and_the_student(tmp_path, path, source, account, name, file):
    attempt = attempt_named(path, tmp_path)
    receipt = attempt.receipt
    assert (receipt.source, receipt.account, receipt.name, [*attempt.files]) == (
        source,
        account,
        name,
        [file],
    )
    assert (receipt.prefix + file, receipt.late) == (path, "LATE" in path)


@pytest.mark.parametrize(
    ("written", "hour"),
    [
        ("Oct 1, 2026 105 PM", 13),
        ("Oct 1, 2026 1205 AM", 0),
        ("Oct 1, 2026 1205 PM", 12),
        ("Oct 1, 2026 1005 AM", 10),
        ("1 October, 2026 9_05\u202fPM", 21),
        ("1 oktober 2026 2105", 21),
    ],
)
def test_brightspaces_times(tmp_path, written, hour):
    attempt = attempt_named(f"101-555 - Ada Good - {written} - hw1.ipynb", tmp_path)
    assert attempt.receipt.time == datetime(2026, 10, 1, hour, 5)


@pytest.mark.parametrize("path", ["../out.txt", "a/../../out.txt", "/out.txt", "C:/out.txt", "..\\out.txt"])
def test_a_path_that_escapes_refuses_the_whole_zip(ta, path):
    said = ta.run("grade hw1 {} --no-sandbox", ta.zip({"ada/hw1.ipynb": "{}", path: "x"}), fails=True)
    assert "leads outside" in said and "nothing was taken" in said
    assert not ta.classroom.coursework("hw1").students() and not list(ta.folder.parent.rglob("out.txt"))


@pytest.mark.parametrize("own", ["../out.txt", "/out.txt"])
def test_nor_can_a_path_escape_once_the_lmss_part_is_cut_off(tmp_path, own):
    with pytest.raises(CourseError, match="leads outside"):
        attempt_named(f"101-555 - Ada Good - Oct 1, 2026 905 PM - {own}", tmp_path)


def test_a_name_too_long_for_a_disk_keeps_its_end(tmp_path):
    attempt = attempt_named(f"goodada_1_2_{'题' * 200}.ipynb", tmp_path)
    assert [*attempt.files] == [f"{'题' * 64}.ipynb"]


def test_the_limits_of_count_and_size(ta, monkeypatch):
    many = ta.zip({f"ada/{number}": "" for number in range(archives.MAX_ENTRIES + 1)})
    with pytest.raises(CourseError, match="more than 20,000 entries"):
        archives.unpack(many, ta.folder)
    monkeypatch.setattr(archives, "MAX_GIGABYTES", 2**-20)
    with pytest.raises(CourseError, match="unzips to more than"):
        archives.unpack(ta.zip({"a": "x" * 600, "b": "x" * 600}), ta.folder)


def test_a_download_that_was_cut_short(ta):
    path = ta.zip({"ada/hw1.ipynb": "{}"})
    with pytest.raises(CourseError, match=r"cannot be unzipped .* Download it again"):
        archives.unpack(ta.save(path.read_bytes()[:-30], "short.zip"), ta.folder)


def test_a_full_disk_is_not_blamed_on_the_download(ta, monkeypatch):
    def fail(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(archives.shutil, "copyfileobj", fail)
    with pytest.raises(OSError, match="No space"):
        archives.unpack(ta.zip({"ada/hw1.ipynb": "{}"}), ta.folder)


@pytest.mark.parametrize(("made_for", "name"), [(b"Lukasz/a", "Łukasz/a"), (b"renamed since", "Lukasz/a")])
def test_a_unicode_path_field_is_read_alike_on_every_python(ta, made_for, name):
    member, field = (
        zipfile.ZipInfo("Lukasz/a"),
        struct.pack("<BL", 1, zlib.crc32(made_for)) + "Łukasz/a".encode(),
    )
    member.extra = struct.pack("<HHHH", 0xCAFE, 0, 0x7075, len(field)) + field
    assert list(archives.unpack(ta.zip({member: ""}), ta.folder)) == [name]


def test_names_in_unflagged_utf8_are_read_and_links_are_dropped(ta):
    link = zipfile.ZipInfo("ada/answers.ipynb")
    link.external_attr = 0o120777 << 16
    content = ta.zip({"JosXX/hw1.ipynb": "{}", link: "../../source/hw1/hw1.ipynb"}).read_bytes()
    path = ta.save(content.replace(b"XX", "é".encode()), "mac.zip")
    assert list(archives.unpack(path, ta.folder)) == ["José/hw1.ipynb"]
