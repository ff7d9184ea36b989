"""What the source's own answers do in each test. That says how to read a student's run of it."""

import math
from dataclasses import dataclass, field

from autograder.engine.messages import Outcome
from autograder.engine.notebooks.master import Master
from autograder.engine.notebooks.plan import Kind, Step
from autograder.engine.processes.supervisor import Run

HEADROOM = 10  # a student may take this many times as long as the source, whatever the usual limit


@dataclass
class Baseline:
    """Each part is keyed by the index of a master cell."""

    unsupported: dict[int, str] = field(default_factory=dict)  # tests that the source fails, and how
    in_place: set[int] = field(default_factory=set)  # where answers are meant to change their arguments
    partial: dict[int, float] = field(default_factory=dict)  # the source's credit, where a test ends in one
    boolean: set[int] = field(default_factory=set)  # whose last value is the verdict
    seconds: dict[int | None, float] = field(default_factory=dict)  # longer time limits

    @classmethod
    def of(cls, master: Master, steps: list[Step], run: Run, cpu_seconds: float) -> "Baseline":
        baseline = cls()
        earlier_error = ""
        for index, step in enumerate(steps):
            assert step.origin is not None or step.kind is Kind.GIVEN
            outcome = run.outcomes.get(index, Outcome(False))
            problem = run.faults[index].words if index in run.faults else outcome.detail
            if HEADROOM * run.seconds.get(index, 0) > cpu_seconds:
                baseline.seconds[step.origin] = math.ceil(HEADROOM * run.seconds[index])
            if step.kind is not Kind.TEST or step.origin is None:
                earlier_error = earlier_error or (problem and f"\nAn earlier cell failed first: {problem}")
                continue
            if not outcome.passed:
                baseline.unsupported[step.origin] = problem + earlier_error
            if outcome.changed_arguments:
                baseline.in_place.add(step.origin)
            if outcome.value is True:
                baseline.boolean.add(step.origin)
            elif type(outcome.value) is float:
                points = master.cells[step.origin].points or 0.0
                if math.isclose(outcome.value, points) or (
                    outcome.shows_as_number and 0 < outcome.value < points
                ):
                    baseline.partial[step.origin] = outcome.value
        return baseline

    def credit(self, origin: int, outcome: Outcome, points: float) -> float:
        """A last value counts only where the source's is a credit, or True. Nonsense earns nothing."""
        if not outcome.passed or (origin in self.boolean and outcome.value is not True):
            return 0.0
        if origin not in self.partial:
            return points
        value = outcome.value
        return min(value, points) if type(value) is float and 0 <= value < math.inf else 0.0
