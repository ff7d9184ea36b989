"""The names inside a bulk download, and its limits."""

import zipfile
from datetime import datetime

import pytest

from autograder.lms import archives
from autograder.lms.recognition import lms_attempts
from course.errors import CourseError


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
    (attempt,), loose = lms_attempts({path: tmp_path, "notes.txt": tmp_path})
    receipt = attempt.receipt
    assert (receipt.source, receipt.account, receipt.name, [*attempt.files]) == (
        source,
        account,
        name,
        [file],
    )
    assert (receipt.prefix + file, receipt.late, loose) == (path, "LATE" in path, ["notes.txt"])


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
    (attempt,), _ = lms_attempts({f"101-555 - Ada Good - {written} - hw1.ipynb": tmp_path})
    assert attempt.receipt.time == datetime(2026, 10, 1, hour, 5)


@pytest.mark.parametrize("path", ["../out.txt", "a/../../out.txt", "/out.txt", "C:/out.txt", "..\\out.txt"])
def test_a_path_that_escapes_refuses_the_whole_zip(ta, path):
    said = ta.run("grade hw1 {} --no-sandbox", ta.zip({"ada/hw1.ipynb": "{}", path: "x"}), fails=True)
    assert "leads outside" in said and "nothing was taken" in said
    assert not ta.classroom.coursework("hw1").students() and not list(ta.folder.parent.rglob("out.txt"))


@pytest.mark.parametrize("own", ["../out.txt", "/out.txt"])
def test_nor_can_a_path_escape_once_the_lmss_part_is_cut_off(tmp_path, own):
    with pytest.raises(CourseError, match="leads outside"):
        lms_attempts({f"101-555 - Ada Good - Oct 1, 2026 905 PM - {own}": tmp_path})


def test_a_name_too_long_for_a_disk_keeps_its_end(tmp_path):
    (attempt,), _ = lms_attempts({f"goodada_1_2_{'题' * 200}.ipynb": tmp_path})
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


def test_names_in_unflagged_utf8_are_read_and_links_are_dropped(ta):
    link = zipfile.ZipInfo("ada/answers.ipynb")
    link.external_attr = 0o120777 << 16
    content = ta.zip({"JosXX/hw1.ipynb": "{}", link: "../../source/hw1/hw1.ipynb"}).read_bytes()
    path = ta.save(content.replace(b"XX", "é".encode()), "mac.zip")
    assert list(archives.unpack(path, ta.folder)) == ["José/hw1.ipynb"]
