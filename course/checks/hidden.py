"""The hidden test of a task, and the diagnosis of an answer that fails it."""

from collections.abc import Callable
from functools import cache
from typing import Any

from course.checks.cases import Case
from course.checks.compare import difference, first_difference, same_states
from course.checks.failure import CheckFailed
from course.checks.outcomes import UNWRITTEN, Outcome, observe
from course.checks.pictures import picture
from course.checks.tasks import Mistake, Task


def grade(task: Task, answer: Callable[..., Any], seed: int) -> None:
    """Raise CheckFailed unless the answer is right on the fixed cases and on those drawn from the seed.

    Hints and pictures come from the fixed cases alone, so they are the same for every seed.
    """
    cases = task.fixed_cases()
    for first, case in enumerate(cases):
        outcome = observe(task.name, answer, case)
        if outcome.fault == UNWRITTEN:
            raise CheckFailed(f"Your answer {UNWRITTEN}.")
        if found := difference(outcome, case):
            where = f"In the {'hidden case' if case.hidden else 'visible example'} “{case.label}”:"
            if mistake := diagnose(task, answer, cases, first, outcome):
                raise CheckFailed(f"{mistake.hint} {where} {found.finding}", mistake=mistake.name)
            png = None if case.hidden else picture(outcome, case, found.at)
            raise CheckFailed(f"{where} {found.words}", picture=png)

    # A seeded case's own label and hint could hold its numbers, so only a fixed case's are shown.
    hints = {case.label: case.hint for case in cases}
    for case in task.seeded_cases(seed):
        if first_difference(observe(task.name, answer, case), case):
            kind = f" of “{case.label}”" if case.label in hints else ""
            raise CheckFailed(
                f"Your answer passes the visible examples, but fails on a larger instance{kind}. "
                "Does it rely on an example's size or numbers, where it should use its arguments? "
                f"{hints.get(case.label, '')}".rstrip()
            )


def diagnose(
    task: Task, answer: Callable[..., Any], cases: list[Case], first: int, outcome: Outcome
) -> Mistake | None:
    """The known mistake that explains the `outcome` on `cases[first]`, which is the first that the answer fails.

    The mistake must pass the earlier cases, and the answer must do just what the mistake does wherever the
    mistake fails. Of several such mistakes, the one that explains most failures is chosen.
    """
    # How a wrong formula fares at an edge depends on how it is written, so edges explain only one another.
    edges = {case.label for case in task.edge_cases()}
    at_an_edge = cases[first].label in edges
    later = [
        case for case in cases[first + 1 :] if not case.endless and (at_an_edge or case.label not in edges)
    ]

    @cache
    def yours(case: Case) -> Outcome:
        return outcome if case is cases[first] else observe(task.name, answer, case)

    def failures_explained(mistake: Mistake) -> int:
        explained = 0
        if any(first_difference(task.mistaken_outcome(mistake, case), case) for case in cases[:first]):
            return 0
        for case in cases[first], *later:
            theirs = task.mistaken_outcome(mistake, case)
            if first_difference(theirs, case):
                if not _fails_alike(yours(case), theirs, case):
                    return 0
                explained += 1
            elif not explained:
                return 0
        return explained

    scores = [failures_explained(mistake) for mistake in task.mistakes]
    return task.mistakes[scores.index(max(scores))] if any(scores) else None


def _fails_alike(yours: Outcome, theirs: Outcome, case: Case) -> bool:
    if yours.fault != theirs.fault or not (found := first_difference(yours, case)):
        return False
    # Hidden cases are long runs or have several right results, so two like answers need not agree on them.
    if case.hidden:
        return True
    # Right numbers can fail in several ways, such as too many calls or a reused array.
    other = first_difference(theirs, case)
    return bool(other and other.finding == found.finding) and same_states(
        yours.states, theirs.states, case.tolerance
    )
