"""Grades one submission on Gradescope. The bundle's `run_autograder` runs this module on `/autograder`."""

import pickle
import sys
import time
import traceback
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from autograder.classroom.store.submissions import files_in, read_files
from autograder.engine.grader import Grader, unread
from autograder.engine.notebooks.submission import Unreadable
from autograder.gradescope.orders import FILE_NAME, Orders
from autograder.gradescope.report import CHECKS_TOO_SLOW, Report
from autograder.limits import OUT_OF_MEMORY
from autograder.results import Result
from course.tools.shared.files import write

VISIBLE_SHARE = 0.4  # of the time; the rest is kept for the run that gives the marks
GRADER_FAILED = "The grader failed on this submission. The cause is in its output, which the staff can read."


def grade_submission(root: Path) -> None:
    """Keep `results.json` true at every moment, since Gradescope may stop the run at any."""
    started = time.monotonic()
    orders: Orders = pickle.loads((root / "source" / FILE_NAME).read_bytes())
    # All of it is secret: the submission's metadata holds the hidden results of the one before.
    recipe, report = replace(orders.recipe, limits=orders.limits, secret=(root,)), Report(orders)
    save = lambda: write(root / "results" / "results.json", report.as_json())

    graders = ExitStack()
    # On half a core every time-out looks like a crowded machine's, and a second try would double its cost.
    new_grader = lambda: graders.enter_context(recipe.grader(retry_time_outs=False))
    try:
        files = read_files(files_in(root / "submission"), orders.limits)
        with graders:
            grader = new_grader()
            if visible := _grade_until(
                started + VISIBLE_SHARE * orders.seconds, grader, files, visible_only=True
            ):
                report.show_checks(visible)
            else:
                report.announcement, grader = CHECKS_TOO_SLOW, new_grader()
            save()
            if result := _grade_until(started + orders.seconds, grader, files, visible_only=False):
                report.result = _without_unfair_zeros(result, orders)
    except Unreadable as problem:
        report.result = unread(recipe.assignment, str(problem))
        report.show_checks(report.result)
    except Exception:
        traceback.print_exc()
        report.why_no_result = GRADER_FAILED
    save()


def _grade_until(
    deadline: float, grader: Grader, files: dict[str, bytes], *, visible_only: bool
) -> Result | None:
    """If the time runs out first, close the grader and return None."""
    with ThreadPoolExecutor(1) as thread:
        try:
            return thread.submit(grader.grade, files, visible_only=visible_only).result(
                deadline - time.monotonic()
            )
        except TimeoutError:
            grader.close()  # which ends the thread's work
            return None


def _without_unfair_zeros(result: Result, orders: Orders) -> Result:
    """If a cell ran out of memory under a lower limit than the class's, the lost points are a person's to give."""
    allowed, had = orders.recipe.limits.memory_mb, orders.limits.memory_mb
    if had == allowed or not any(OUT_OF_MEMORY in incident for incident in result.incidents):
        return result
    cause = f"A cell needed more than the {had} MB that it can have here. The class allows {allowed} MB."
    marks = [
        mark
        if mark.manual or mark.score in (None, mark.points)
        else replace(mark, score=None, detail=f"{cause}\n{mark.detail}")
        for mark in result.marks
    ]
    return replace(result, marks=marks)


if __name__ == "__main__":
    grade_submission(Path(sys.argv[1]))
