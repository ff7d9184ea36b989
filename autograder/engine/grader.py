"""Grades submissions of one assignment. It needs no class folder, and writes nothing that lasts."""

import json
import shutil
import tempfile
import threading
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

from autograder.engine.baseline import Baseline
from autograder.engine.marking import Marking, add_unread
from autograder.engine.messages import Job
from autograder.engine.notebooks.master import Assignment, Master, Role
from autograder.engine.notebooks.plan import Step, plan, unneeded_steps
from autograder.engine.notebooks.rebuilding import Rebuilt, solved, unanswered
from autograder.engine.notebooks.submission import Unreadable
from autograder.engine.processes.launchers import launcher
from autograder.engine.processes.setup import setup_for
from autograder.engine.processes.supervisor import Supervisor
from autograder.engine.sandbox import confinement
from autograder.limits import Limits
from autograder.results import Result
from course.errors import CourseError


class Grader:
    """Holds a warm fork server until it is closed. Several threads may grade with it at once.

    `assignment` may be the path of `source/NAME`. `secret` names folders to keep from student code even
    if they lie among Python's libraries.
    """

    def __init__(
        self,
        assignment: Assignment | Path,
        *,
        seed: int = 0,
        limits: Limits = Limits(),  # noqa: B008
        sandbox: bool = True,
        secret: Iterable[Path] = (),
    ) -> None:
        if sandbox:
            confinement.require()
        if isinstance(assignment, Path):
            from autograder.engine.notebooks.loading import load_assignment

            secret = [*secret, assignment]
            assignment = load_assignment(assignment)
        self.assignment, self.seed, self.limits = assignment, seed, limits
        self._baselines: dict[str, Baseline] | None = None
        self._lock = threading.Lock()
        self._scratch = Path(tempfile.mkdtemp(prefix="autograder-")).resolve()
        self._private, self._data = self._scratch / "private", self._scratch / "data"
        _write_tree(self._private, assignment.private)
        _write_tree(self._data, assignment.data)
        setup = setup_for(assignment, limits, sandbox, self._data, [self._scratch, *secret])
        self._launcher = launcher(setup, self._scratch)
        self._supervisor = Supervisor(self._launcher, self._scratch, self._data)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        self._launcher.close()
        shutil.rmtree(self._scratch, ignore_errors=True)

    def baselines(self) -> dict[str, Baseline]:
        """How the source's own answers fare, by notebook."""
        with self._lock:
            if self._baselines is None:
                self._baselines = {master.name: self._baseline(master) for master in self.assignment.masters}
            return self._baselines

    def _limits_for(self, master: Master) -> Limits:
        return replace(self.limits, cpu_seconds=max(self.limits.cpu_seconds, master.cpu_seconds))

    def _baseline(self, master: Master) -> Baseline:
        steps, limits = plan(master, solved(master)), self._limits_for(master)
        patient = replace(limits, cpu_seconds=max(limits.cpu_seconds, Limits.cpu_seconds))
        job = Job(master, steps, self.seed, patient, (self._private, self._data), in_place=None)
        return Baseline.of(master, steps, self._supervisor.run(job, {}, {}), limits.cpu_seconds)

    def unsupported(self) -> dict[str, str]:
        """The tests that the source's own answers fail here, each with its error."""
        return {
            master.cells[origin].name: error
            for master in self.assignment.masters
            for origin, error in self.baselines()[master.name].unsupported.items()
        }

    def short_marks(self) -> dict[str, float]:
        """The tests whose last value gives the source's own answers less than the full points."""
        return {
            master.cells[origin].name: credit
            for master in self.assignment.masters
            for origin, credit in self.baselines()[master.name].partial.items()
            if round(credit, 6) < round(master.cells[origin].points or 0, 6)
        }

    def free_marks(self) -> list[str]:
        """The tests in which a notebook with no answers earns points."""
        result = Result()
        for master in self.assignment.masters:
            blank = unanswered(master)
            self._grade_notebook(result, master, blank, plan(master, blank), self.seed, None)
        return [mark.name for mark in result.tests.values() if mark.score]

    def grade_notebook(
        self,
        notebook: Mapping[str, Any] | Path,
        *,
        seed: int | None = None,
        only: Collection[str] | None = None,
    ) -> Result:
        """Grade one notebook, given as a file or in nbformat's structure."""
        if isinstance(notebook, Path):
            return self.grade({notebook.name: notebook.read_bytes()}, seed=seed, only=only)
        name = f"{self.assignment.masters[0].name}.ipynb"
        return self.grade({name: json.dumps(notebook).encode()}, seed=seed, only=only)

    def grade(
        self, files: Mapping[str, bytes], *, seed: int | None = None, only: Collection[str] | None = None
    ) -> Result:
        """Grade a student's files, by their relative paths. `only` names the test cells to run."""
        tests = {cell.name for master in self.assignment.masters for cell in master.having(Role.TEST)}
        if unknown := sorted(set(only or ()) - tests):
            raise CourseError(f"{self.assignment.name} has no test {unknown[0]!r}.")
        result = Result()
        try:
            found = self._supervisor.read(self.assignment, files, self.limits)
        except Unreadable as problem:
            return unread(self.assignment, str(problem))
        for master in self.assignment.masters:
            try:
                if isinstance(found[master.name], str):
                    raise Unreadable(found[master.name])
                rebuilt, steps = found[master.name]
                self._grade_notebook(
                    result, master, rebuilt, steps, self.seed if seed is None else seed, only
                )
            except Unreadable as problem:
                add_unread(result, master, str(problem))
        return result

    def _grade_notebook(
        self,
        result: Result,
        master: Master,
        rebuilt: Rebuilt,
        steps: list[Step],
        seed: int,
        only: Collection[str] | None,
    ) -> None:
        baseline, limits = self.baselines()[master.name], self._limits_for(master)
        job = Job(master, steps, seed, limits, (self._private, self._data), frozenset(baseline.in_place))
        tests = {origin for origin, cell in enumerate(master.cells) if cell.role is Role.TEST}
        wanted = {origin for origin in tests if only is None or master.cells[origin].name in only}
        if only is not None:
            job = replace(job, skipped=unneeded_steps(steps, wanted))
        run = self._supervisor.run(job, rebuilt.files, baseline.seconds)
        marking, public = Marking(master, rebuilt, steps, run, baseline), None
        if vague := marking.worth_explaining():
            # An answer can save a hidden input and put it in any later message. So the words that a
            # student reads come from processes that never saw a hidden test.
            tests_stopped = {index for index in run.stops if steps[index].origin in tests}
            skipped = unneeded_steps(steps, vague) | tests_stopped
            job = replace(job, public=True, seed=0, skipped=skipped, stops=run.stops)
            public = self._supervisor.run(job, rebuilt.files, baseline.seconds)
        marking.add_to(result, public, tests - wanted)


def unread(assignment: Assignment, cause: str) -> Result:
    """The result for a submission that could not be graded at all."""
    result = Result()
    for master in assignment.masters:
        add_unread(result, master, cause)
    return result


def _write_tree(folder: Path, files: Mapping[str, bytes]) -> None:
    folder.mkdir()
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
