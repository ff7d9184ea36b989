"""The hidden test of a task, and the diagnosis of an answer that fails it."""

from collections.abc import Callable
from typing import Any

from course.checks.cases import Case
from course.checks.compare import difference, same_states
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
            where = "In the hidden case" if case.hidden else "In the visible example"
            words = f"{where} “{case.label}”: {found.words}"
            if mistake := diagnose(task, answer, cases[first:], outcome):
                raise CheckFailed(f"{mistake.hint} {words}", mistake=mistake.name)
            raise CheckFailed(words, picture=None if case.hidden else picture(outcome, case, found.at))

    labels = {case.label for case in cases}
    for case in task.seeded_cases(seed):
        if difference(observe(task.name, answer, case), case):
            kind = f" of “{case.label}”" if case.label in labels else ""
            raise CheckFailed(
                f"Your answer passes the visible examples, but fails on a larger instance{kind}. "
                "Does it rely on an example's size or numbers, where it should use its arguments?"
            )


def diagnose(task: Task, answer: Callable[..., Any], cases: list[Case], first: Outcome) -> Mistake | None:
    """The known mistake that explains the failure on `cases[0]`, and most of the later ones.

    The answer must do just what the mistake does on every case that the mistake fails. It may fail others too.
    """
    outcomes, best, most = {0: first}, None, 0
    for mistake in task.mistakes:
        mistaken, explained = task.mistaken(mistake), 0
        for i, case in enumerate(cases):
            theirs = observe(task.name, mistaken, case)
            if not difference(theirs, case):
                if i == 0:
                    break
                continue
            if i not in outcomes:
                outcomes[i] = observe(task.name, answer, case)
            if not _fails_alike(outcomes[i], theirs, case):
                break
            explained += 1
        else:
            if explained > most:
                best, most = mistake, explained
    return best


def _fails_alike(yours: Outcome, theirs: Outcome, case: Case) -> bool:
    if yours.fault != theirs.fault or not difference(yours, case):
        return False
    # Hidden cases are long runs or have several right results, so two like answers need not agree on them.
    return case.hidden or same_states(yours.states, theirs.states, case.tolerance)
