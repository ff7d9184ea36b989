"""Rosters and grade files, as people save them."""

import re
from datetime import datetime

import pytest
from support.lms import ADA, GUS, JOSE, LMSS, ON_TIME, Upload, csv_bytes

from autograder.lms.names import id_key, name_forms
from autograder.lms.recognition import read_grade_file
from course.core.errors import CourseError

PLAIN = [["id", "name", "hw1"], *([f"00{p.number}", p.name, ""] for p in (ADA, JOSE, GUS))]
FILES = {name: list(lms.rows([ADA, JOSE, GUS], [Upload(ADA, b"")])) for name, lms in LMSS.items()} | {
    "plain": PLAIN
}


def each_cell(rows, change):
    return [[change(cell) for cell in row] for row in rows]


SAVED = {
    "bom and crlf": lambda rows: csv_bytes(rows, "utf-8-sig", lineterminator="\r\n"),
    "cr": lambda rows: csv_bytes(rows, lineterminator="\r"),
    "unicode text": lambda rows: csv_bytes(rows, "utf-16", delimiter="\t"),
    "semicolons": lambda rows: csv_bytes(each_cell(rows, lambda c: c.replace(".00", ",00")), delimiter=";"),
    "sep line": lambda rows: b"sep=;\n" + csv_bytes(rows, delimiter=";"),
    "capitals": lambda rows: csv_bytes(each_cell(rows, str.upper)),
    "spaces": lambda rows: csv_bytes(each_cell(rows, lambda cell: f" {cell}\xa0")),
    "empty rows": lambda rows: csv_bytes([[], rows[0], [""] * 3, *rows[1:], [], [""] * 3]),
    "title": lambda rows: csv_bytes([["Marks, autumn; section 1"], ["Name", "Our course"], *rows]),
    "total": lambda rows: csv_bytes([*rows, ["Total", "", "57"]]),
    "no leading zeros": lambda rows: csv_bytes(each_cell(rows, lambda c: re.sub(r"^#?00", "", c))),
    "decomposed accents": lambda rows: csv_bytes(each_cell(rows, lambda c: c.replace("é", "e\u0301"))),
    "no accents": lambda rows: csv_bytes(each_cell(rows, lambda c: c.replace("é", "e").replace("úñ", "un"))),
}


@pytest.fixture
def read(tmp_path):
    def read(content, encoding=None):
        (tmp_path / "grades.csv").write_bytes(content if isinstance(content, bytes) else csv_bytes(content))
        return read_grade_file(tmp_path / "grades.csv", encoding)

    return read


def meaning(file):
    column = file.column_for("hw1")
    students = [
        ({k: id_key(v) for k, v in r.ids.items()}, name_forms(r.name), file.facts(r, column).times)
        for r in file.students
    ]
    return type(file), column, file.maximum(column), students


@pytest.mark.parametrize(
    ("kind", "ids", "column", "maximum", "time"),
    [
        ("brightspace", {"username": "agood", "number": "20990101"}, 4, 20, []),
        ("canvas", {"username": "agood", "number": "20990101", "canvas": "101"}, 5, 20, []),
        ("moodle", {"email": "agood@example.edu", "moodle": "31101"}, 4, 20, [ON_TIME]),
        ("plain", {"id": "101"}, 2, None, []),
    ],
)
def test_a_clean_file(read, kind, ids, column, maximum, time):
    _, found_column, found_maximum, students = meaning(read(FILES[kind]))
    assert (found_column, found_maximum, len(students)) == (column, maximum, 3)
    assert students[0] == (ids, {"adagood", "goodada"}, time)


@pytest.mark.parametrize("how", SAVED)
@pytest.mark.parametrize("kind", FILES)
def test_a_saved_file_means_the_same_and_is_written_back_as_it_was(read, kind, how):
    content = SAVED[how](FILES[kind])
    assert meaning(read(content)) == meaning(read(FILES[kind]))
    sheet = read(content).sheet
    assert sheet.encode(sheet.rows) == content


@pytest.mark.parametrize(
    ("name", "encoding"), [("Łukasz", "cp1250"), ("Dvořák", "cp1250"), ("José", "cp1252"), ("Иван", "cp1251")]
)
def test_a_file_that_is_not_unicode_is_read_only_in_the_encoding_named(read, name, encoding):
    content = f"id,name\n1,Ada\n2,{name}\n".encode(encoding)
    with pytest.raises(CourseError, match=r"not in UTF-8: line 3 .* Save it as CSV UTF-8, .*--encoding"):
        read(content)
    assert read(content, encoding).students[1].name == name
    with pytest.raises(CourseError, match="'polish' is not an encoding"):
        read(content, "polish")


def test_moodles_worksheet_in_another_language(read):
    file = read(
        "ID;Vollständiger Name;Matrikelnummer;E-Mail-Adresse;Status;Bewertung;Bestwertung;Änderbar;Abgabe;Bewertet\n"
        "Teilnehmer/in7;Ada Good;0042;agood@example.edu;Abgegeben;20,00;20,00;Ja;Donnerstag, 1. Oktober 2026, 21:05;-\n"
        "Teilnehmer/in8;Gus Late;0043;glate@example.edu;Keine Abgabe;20,00;20,00;Ja;-;-\n".encode()
    )
    _, column, maximum, (ada, gus) = meaning(file)
    assert (column, maximum, file.decimal_mark(), gus[2]) == (5, 20, ",", [])
    assert ada == ({"email": "agood@example.edu", "moodle": "7"}, {"adagood", "goodada"}, [ON_TIME])


def moodle_time(read, text):
    rows = [list(row) for row in FILES["moodle"]]
    rows[1][7] = text
    file = read(rows)
    return file.facts(file.students[0], 4).times[0]


def test_a_time_that_a_spreadsheet_rewrote_is_read_only_if_it_has_one_meaning(read):
    assert (
        moodle_time(read, "13/10/2026 21:05")
        == moodle_time(read, "10/13/26 9:05 PM")
        == datetime(2026, 10, 13, 21, 5)
    )
    with pytest.raises(CourseError, match=r"row 2: '01/10/2026 21:05' could have the day or the month first"):
        moodle_time(read, "01/10/2026 21:05")
    with pytest.raises(CourseError, match="no time of day"):
        moodle_time(read, "46296.88")


def test_canvas_rows_that_are_not_students(read):
    header, points, *students = FILES["canvas"]
    file = read(
        [
            header,
            ["", "", "", "", "", "Manual Posting"],
            ["Punkte", *points[1:]],
            *students,
            ["Student, Test", "9"],
        ]
    )
    assert (len(file.students), file.maximum(5)) == (3, 20)


def test_a_column_is_found_by_the_homeworks_number_and_never_guessed(read):
    file = read(
        LMSS["canvas"].rows([ADA], names=["Homework 10", "HW 01: descent", "Quiz 2", "hw3 a", "hw3 b"])
    )
    assert (file.column_for("hw1"), file.column_for("hw2", "quiz 2")) == (6, 7)
    with pytest.raises(CourseError, match=r"no column for hw2. Choose with --column from: Homework 10"):
        file.column_for("hw2")
    with pytest.raises(CourseError, match="several columns for hw3"):
        file.column_for("hw3")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "no header"),
        (b"agood,Ada Good\n", "no header"),
        (b"id,name\n", "lists no student"),
        (b"PK\x03\x04...", "workbook"),
        (b"id,name\n2.099E+11,Ada Good\n", r"row 2: a spreadsheet has rounded the id to 2.099E\+11"),
        (b"name,id\nGood, Ada,7\n", "row 2 has more cells than the header"),
        (b'id,name\n1,"Ada\n2,Gus\n', "row 2 .* quote left open"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(read, content, cause):
    with pytest.raises(CourseError, match=cause):
        read(content)
