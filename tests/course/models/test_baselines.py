import numpy as np
import pytest

import course

Y = np.array([1.0, 1, -1, -1, -1])


def test_the_best_cut_is_in_the_column_that_separates(device):
    X = np.array([[1.0, 7], [2, 9], [3, 4], [0, 1], [5, 2]])
    assert course.best_cut(*course.to_device((X, Y))) == (1, 4)


def test_a_tie_between_cuts_goes_to_the_first_column_and_the_lowest_cut():
    column = np.array([4.0, 2, 3, 1, 0])
    assert course.best_cut(np.c_[column, column], Y) == (0, 1)


def test_the_report_tells_spam_caught_from_good_mail_lost(device):
    scores, y = course.to_device((np.array([1.0, -1, 1, -1, -1]), Y))
    header, [row] = course.spam_report({"mine": scores > 0}, y)
    assert dict(zip(header, row, strict=True)) == {
        "Filter": "mine",
        "Correct": "60.0%",
        "Spam caught": "50.0%",
        "Good mail lost": "33.3%",
    }


@pytest.mark.parametrize("verdicts", [Y, Y[:3] > 0])
def test_scores_or_too_few_verdicts_are_refused(verdicts):
    with pytest.raises(ValueError, match="'mine' must give True or False for each of the 5"):
        course.spam_report({"mine": verdicts}, Y)
