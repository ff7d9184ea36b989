"""Turns the run of one notebook into marks, messages and the copy that staff see."""

from dataclasses import dataclass, replace
from typing import Any

from autograder.engine.baseline import Baseline
from autograder.engine.messages import Outcome
from autograder.engine.notebooks.master import Master, MasterCell, Role
from autograder.engine.notebooks.plan import Kind, Step
from autograder.engine.notebooks.rebuilding import Rebuilt, unanswered
from autograder.engine.notebooks.writing import notebook_for_staff, outputs
from autograder.engine.processes.supervisor import Run
from autograder.results import Answer, Mark, Result


@dataclass
class Marking:
    master: Master
    rebuilt: Rebuilt
    steps: list[Step]
    run: Run
    baseline: Baseline

    def deciding_steps(self) -> dict[int, int]:
        """For each answer and test of the master, the step that speaks for it."""
        deciding = {}
        for index, step in enumerate(self.steps):
            ran = index in self.run.outcomes or index in self.run.faults
            if ran and step.origin is not None and step.kind in (Kind.STUDENT, Kind.TEST, Kind.RETEST):
                deciding[step.origin] = index
        return deciding

    def worth_explaining(self) -> set[int]:
        """The master cells about whose failure a run without hidden tests could say more."""
        outcomes = {origin: self._outcome(index) for origin, index in self.deciding_steps().items()}
        return {
            origin for origin, outcome in outcomes.items() if outcome.vague
        } - self.baseline.unsupported.keys()

    def _outcome(self, index: int, public: Run | None = None) -> Outcome:
        outcome = self.run.outcomes.get(index, Outcome(False))
        if index in self.run.faults:
            words = self.run.faults[index].words
            return Outcome(False, message=words, detail=words, text=outcome.text, pictures=outcome.pictures)
        told = public.outcomes.get(index) if public and outcome.vague else None
        if told and told.message:
            return Outcome(False, message=told.message, picture=told.picture, detail=outcome.detail)
        return outcome

    def add_to(self, result: Result, public: Run | None, skipped: set[int]) -> None:
        deciding, name = self.deciding_steps(), self.master.name
        result.repairs += self.rebuilt.repairs
        for origin, cell in enumerate(self.master.cells):
            outcome = self._outcome(deciding[origin], public) if origin in deciding else Outcome(False)
            blank = origin in self.rebuilt.blank
            if cell.role is Role.ANSWER:
                result.answers.append(
                    Answer(name, cell.name, self.rebuilt.answers[origin], blank, outcome.message)
                )
            if cell.role is Role.TEST and origin not in skipped:
                result.marks.append(self._test_mark(origin, cell, outcome))
                if outcome.passed and self.steps[deciding[origin]].kind is Kind.RETEST:
                    result.repairs.append(
                        f"The test {cell.name} was run again, after a later cell that it needs."
                    )
            elif cell.role is not Role.TEST and cell.points is not None:
                result.marks.append(Mark(name, cell.name, cell.points, 0.0 if blank else None, manual=True))
        for index, fault in self.run.faults.items():
            step = self.steps[index]
            label = step.origin is not None and self.master.cells[step.origin].name
            result.incidents.append(f"Cell {label or step.position + 1} was stopped: {fault.reason}.")
        result.notebooks[name] = notebook_for_staff(self.master, self.rebuilt, self._outputs())

    def _test_mark(self, origin: int, cell: MasterCell, outcome: Outcome) -> Mark:
        points = cell.points or 0.0
        if origin in self.baseline.unsupported:
            why = f"The source's own answer fails this test:\n{self.baseline.unsupported[origin]}"
            return Mark(self.master.name, cell.name, points, None, detail=why)
        score = self.baseline.credit(origin, outcome, points)
        return Mark(
            self.master.name,
            cell.name,
            points,
            score,
            message=outcome.message
            or ("" if outcome.passed and score == points else "The test is not fully met."),
            mistake=outcome.mistake,
            picture=outcome.picture,
            detail=outcome.detail,
        )

    def _outputs(self) -> dict[int, list[Any]]:
        shown = {}
        for index, step in enumerate(self.steps):
            if step.kind is not Kind.TRUSTED and (index in self.run.outcomes or index in self.run.faults):
                outcome = self._outcome(index)
                shown[step.position] = outputs(outcome.text, outcome.pictures, outcome.detail)
        return shown


def add_unread(result: Result, master: Master, cause: str) -> None:
    """Leave every mark of a notebook to a person, and say why."""
    if cause not in result.flags:
        result.flags.append(cause)
    graded = ((cell, cell.points) for cell in master.cells if cell.points is not None)
    result.marks += [
        Mark(master.name, c.name, points, None, manual=c.role is not Role.TEST) for c, points in graded
    ]
    empty = replace(unanswered(master), notices=[f"Not graded. {cause}"])
    result.notebooks[master.name] = notebook_for_staff(master, empty, {})
