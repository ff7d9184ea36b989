"""A pytest plugin that finds the theorems which no test pins down.

    PYTHONPATH=tests pytest -p support.loose_theorems tests/course

A bound that is too large passes every test that only asks a run to stay below it. So this plugin runs the tests
once and records which theorems each one uses. Then, for each theorem, it makes the bound ten times weaker and runs
only those tests again. It fails, and names the theorem, if they all still pass.
"""

from collections import defaultdict

import pytest
from _pytest.runner import runtestprotocol

from course import bounds

FACTOR = 10
PASSED = pytest.StashKey[bool]()
THEOREMS = {name: thing for name, thing in vars(bounds).items() if isinstance(thing, bounds.Theorem)}


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_protocol(item):
    """Run a test without reporting it, since most of the failures here are wanted."""
    item.stash[PASSED] = not any(report.failed for report in runtestprotocol(item, log=False))
    return True


def passes(test):
    test.ihook.pytest_runtest_protocol(item=test, nextitem=None)
    return test.stash[PASSED]


def tests_by_theorem(tests):
    """For each theorem's name, the tests that evaluate its bound."""
    names = {id(theorem): name for name, theorem in THEOREMS.items()}
    users, used, evaluate = defaultdict(list), set(), bounds.Bound.__call__

    def recording(bound, k):
        used.add(names.get(id(bound.theorem)))
        return evaluate(bound, k)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(bounds.Bound, "__call__", recording)
        for test in tests:
            used.clear()
            if not passes(test):
                pytest.exit(f"{test.nodeid} fails with the true bounds", returncode=1)
            for name in used:
                users[name].append(test)
    return users


def is_pinned(theorem, tests):
    """Whether one of the tests fails when the theorem's bound is ten times weaker."""
    factor, evaluate = 1 / FACTOR if theorem.lower else FACTOR, bounds.Bound.__call__
    weakened = lambda bound, k: evaluate(bound, k) * (factor if bound.theorem is theorem else 1)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(bounds.Bound, "__call__", weakened)
        failed = next((test for test in tests if not passes(test)), None)
    if failed and not passes(failed):
        pytest.exit(f"{failed.nodeid} cannot be run twice, so its failure shows nothing", returncode=1)
    return failed is not None


def pytest_runtestloop(session):
    users = tests_by_theorem(test for test in session.items if "bounds" in test.path.read_text("utf-8"))
    loose = [name for name, theorem in THEOREMS.items() if not is_pinned(theorem, users[name])]
    summary = f"{len(THEOREMS) - len(loose)} of {len(THEOREMS)} theorems are pinned."
    pytest.exit(summary + "".join(f"\nNot pinned: {name}" for name in loose), returncode=int(bool(loose)))
