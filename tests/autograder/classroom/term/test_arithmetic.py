"""Each expected value was worked out by hand from the rules in docs/tas.md."""

import pytest

from autograder.classroom.term.arithmetic import Part, after_penalty, late_penalty, rescaled, term_total


@pytest.mark.parametrize(
    ("days", "percent", "share"),
    [
        (0, 100, 0),
        (1, 100, 1),
        (2, 10, 0.2),
        (3, 40, 1),
        (10, 10, 1),
        (5, 0, 0),
        (None, 100, 1),
        (None, 0, 0),
        (None, 10, None),
    ],
)
def test_the_late_penalty(days, percent, share):
    assert late_penalty(days, percent) == share


@pytest.mark.parametrize(
    ("earned", "out_of", "penalty", "mark"),
    [
        pytest.param(15, 20, 0, 15, id="on time"),
        pytest.param(15, 20, 0.2, 11, id="a share of the full points, not of those earned"),
        pytest.param(4, 20, 0.2, 0, id="just nothing left"),
        pytest.param(3, 20, 0.2, 0, id="never negative"),
        pytest.param(22, 20, 0, 22, id="extra credit stays"),
        pytest.param(22, 20, 0.5, 12, id="extra credit offsets a penalty"),
        pytest.param(22, 20, 1, 0, id="a full penalty takes extra credit too"),
    ],
)
def test_the_mark_after_a_penalty(earned, out_of, penalty, mark):
    assert after_penalty(earned, out_of, penalty) == mark


@pytest.mark.parametrize(
    ("mark", "out_of", "new_out_of", "expected"),
    [(15, 20, 100, 75), (45, 50, 20, 18), (0.1, 3, 3, 0.1), (22, 20, 10, 11), (0, 0, 20, 0)],
)
def test_rescaling(mark, out_of, new_out_of, expected):
    assert rescaled(mark, out_of, new_out_of) == expected


@pytest.mark.parametrize(
    ("parts", "total"),
    [
        pytest.param([Part(10, 20, 20), Part(30, 30, 30)], 80, id="weighted by points"),
        pytest.param([Part(10, 20, 3), Part(30, 30, 1)], 62.5, id="weighted by the settings"),
        pytest.param([Part(10, 20, 0.75), Part(30, 30, 0.25)], 62.5, id="only the weights' ratio matters"),
        pytest.param([Part(15, 20, 20), Part(0, 20, 20)], 37.5, id="a zero counts"),
        pytest.param([Part(15, 20, 20), Part(None, 20, 20, excused=True)], 75, id="excused"),
        pytest.param([Part(15, 20, 20), Part(2, 20, 20, excused=True)], 75, id="excused though marked"),
        pytest.param([Part(10, 20, 20), Part(45, 50, 20)], 70, id="a project out of 50 replaces 20 points"),
        pytest.param([Part(15, 20, 20), Part(None, 20, 20)], None, id="a mark is awaited"),
        pytest.param([Part(15, 20, 20), Part(None, 20, 0)], 75, id="a mark with no weight is not awaited"),
        pytest.param([Part(22, 20, 20)], 110, id="extra credit"),
        pytest.param([Part(None, 20, 20, excused=True)], None, id="everything is excused"),
        pytest.param([], None, id="nothing counts"),
    ],
)
def test_the_total(parts, total):
    assert term_total(parts) == total
