"""Each homework's rubric fits its notebook."""

from collections import defaultdict

import pytest
from support.homeworks import ALL

from autograder.classroom.marking.rubric_file import read_rubric_file
from autograder.classroom.pages.prose import with_formulas


@pytest.mark.parametrize("homework", ALL, ids=lambda homework: homework.name)
def test_items_reach_from_full_marks_to_zero_each_on_a_key_and_with_a_comment(homework):
    sections = read_rubric_file(homework.private / "rubric.md").sections
    written = homework.cells(solution=True, grade=True)
    assert sections.keys() == written.keys()
    for name, section in sections.items():
        correct, *faults = section.items
        assert section.problems == [] and len(section.items) <= 9
        assert (correct.points, correct.only) == (0, True)
        worst = defaultdict(float)
        for item in faults:
            assert item.points < 0 and item.title and item.comment
            assert "$" not in with_formulas(f"{item.comment} {item.note}")  # every formula can be set
            worst[item.group or item.name] = min(worst[item.group or item.name], item.points)
        assert -sum(worst.values()) == written[name].metadata.nbgrader.points
