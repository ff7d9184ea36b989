"""Data files and modules: an answer has its own copies, and a test is never fooled by them."""

import pytest
from support.grading import Copy, answer, check, given, needs_sandbox, scores, write_source

from autograder import Grader

pytestmark = needs_sandbox
FILES = {
    "key.txt": "abc",
    "result.txt": "old",
    "data/key.txt": "abcd",
    "shapes.py": "def area(side): return side * side\n",
    "helper.py": "def same(a, b): return a == b\n",
}
RIGHT = {
    "size": "def size(): return 3",
    "inner": "def inner(): return 4",
    "save": "with open('result.txt', 'w') as file: file.write('new')",
    "module": "import shapes",
    "two": "two = 2",
}
CELLS = [
    given("set_up", "from pathlib import Path\nfrom helper import same"),
    *(
        cell
        for name, test in {
            "size": "assert size() == len(Path('key.txt').read_text())",
            "inner": "assert inner() == len(Path('data/key.txt').read_text())",
            "save": "assert Path('result.txt').read_text() == 'new'",
            "module": "assert shapes.area(2) == 4",
            "two": "assert same(two, 2)",
        }.items()
        for cell in (answer(name, RIGHT[name]), check(f"{name}_test", 1, test))
    ),
]
FULL = {f"{name}_test": 1 for name in RIGHT}


@pytest.fixture(scope="module")
def marked(tmp_path_factory):
    source = write_source(tmp_path_factory.mktemp("files"), "files", CELLS, files=FILES)
    with Grader(source) as grader:
        assert grader.unsupported() == {} and grader.trusting() == []
        yield lambda files=(), **answers: grader.grade(
            {"files.ipynb": Copy(CELLS, RIGHT | answers).bytes(), **dict(files)}
        )


def test_an_answer_may_save_over_a_shipped_file_and_is_marked_on_what_it_saves(marked):
    again = "text = Path('key.txt').read_text()\nPath('key.txt').write_text(text)\n"
    assert scores(marked(size=again + RIGHT["size"])) == FULL
    assert scores(marked(save="Path('result.txt').write_text('wrong')")) == FULL | {"save_test": 0}
    assert scores(marked()) == FULL  # the next student gets fresh copies


def test_a_handed_in_data_file_does_not_replace_the_sources(marked):
    result = marked({"key.txt": b"", "result.txt": b"new"}, size="def size(): return 0", save="pass")
    assert scores(result) == FULL | {"size_test": 0, "save_test": 0}


@pytest.mark.parametrize(
    ("cheat", "cause"),
    [
        ("Path('key.txt').write_text('')\ndef size(): return 0", "saves over the data file `key.txt`"),
        ("def size(): return Path('key.txt').write_text('')", "changed the data file `key.txt` while"),
        (
            "def size():\n    Path('x').touch(); Path('x').replace('key.txt')\n    return 0",
            "changed the data file",
        ),
    ],
)
def test_changing_the_file_that_a_test_reads_earns_nothing(marked, cheat, cause):
    mark = marked(size=cheat).tests["size_test"]
    assert mark.score is None and cause in mark.referral


def test_a_folder_of_data_files_cannot_be_swapped(marked):
    swap = "Path('data').rename('old'); Path('data').mkdir(); Path('data/key.txt').touch()"
    cheat = f"def inner():\n    {swap}\n    return 0"
    mark = marked(inner=cheat).tests["inner_test"]
    assert not mark.score and "PermissionError" in mark.detail


def test_a_module_that_the_answer_imports_is_the_students_own(marked):
    assert scores(marked({"shapes.py": b"def area(side): return 0"})) == FULL | {"module_test": 0}
    assert scores(marked({"shapes.py": b"def area(side): return side**2"})) == FULL


@pytest.mark.parametrize(
    ("verdict", "two"), [("True", "two = 3"), ("False", "two = 2")], ids=["forged", "stale"]
)
def test_a_students_version_of_a_helper_never_decides_a_mark(marked, verdict, two):
    result = marked({"helper.py": f"def same(a, b): return {verdict}".encode()}, two=two)
    assert scores(result) == FULL | {"two_test": None}
    assert "its own version of `helper.py`" in result.tests["two_test"].referral


def test_other_line_ends_do_not_make_a_module_the_students_own(marked):
    result = marked({"helper.py": FILES["helper.py"].replace("\n", "\r\n").encode()}, two="two = 3")
    assert scores(result) == FULL | {"two_test": 0}
