"""What the supervisor asks of the trusted process, and what it hears back."""

from dataclasses import dataclass, field
from pathlib import Path

from autograder.engine.notebooks.master import Master
from autograder.engine.notebooks.plan import Step
from autograder.limits import Limits


@dataclass(frozen=True)
class Job:
    master: Master
    steps: list[Step]
    seed: int
    limits: Limits
    importable: tuple[Path, ...]  # the private folder, and the data beside the notebook
    in_place: frozenset[int] | None  # the tests in which the master's answers change arguments; None: all
    public: bool = False  # run the released tests only, so that all that happens may be shown
    skipped: frozenset[int] = frozenset()
    # By step, the statements that caused a fault. A cell ends there, but the master's own goes on past them.
    stops: dict[int, frozenset[int]] = field(default_factory=dict)


@dataclass(frozen=True)
class Outcome:
    passed: bool = True
    value: float | bool | None = None  # of a test's last expression
    shows_as_number: bool = False  # and whether nbgrader would read it as credit: NumPy's numbers it cannot
    message: str = ""  # safe for the student
    vague: bool = False  # a run without hidden tests may be able to say more
    mistake: str | None = None
    picture: bytes | None = None
    detail: str = ""  # for staff
    unanswered: bool = False  # it failed for want of a definition
    changed_arguments: bool = False
    text: str = ""
    pictures: tuple[bytes, ...] = ()
