"""Holds our marks against stock nbgrader's on tests in scientific idioms, and counts those left to a person.

python tests/benchmarks/idioms.py
"""

import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent))

from support.grading import stock_marks, write_source
from support.scientific_idioms import ALL, CELLS, FILES, submissions

from autograder import Grader


def compare(root):
    students = submissions()
    with Grader(write_source(root, "idioms", CELLS, files=FILES)) as grader:
        ours = {
            student: grader.grade_notebook(copy.notebook).tests for student, (copy, _) in students.items()
        }
        trusting = grader.trusting()
    stock = stock_marks(root, "idioms", {student: copy for student, (copy, _) in students.items()})
    referred, different = set(), 0
    for student, (_, deserved) in students.items():
        for name, mark in ours[student].items():
            if mark.score is None:
                referred.add(name)
                print(f"To a person: {student}, {name}. {mark.referral or mark.detail}")
            if mark.score not in (None, stock[student][name]) or stock[student][name] != deserved[name]:
                different += 1
                print(
                    f"Differs: {student}, {name}: {mark.score} here, {stock[student][name]} under nbgrader."
                )
    answers = sum(len(each.right + each.wrong) for each in ALL.values())
    print(f"{len(ALL)} tests and {answers} answers; {different} marks differ from nbgrader's.")
    print(
        f"{len(ALL) - len(referred)} tests need no person for any answer; {len(trusting)} trust the answer."
    )
    return different


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(1 if compare(Path(scratch)) else 0)
