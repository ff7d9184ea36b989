"""The class's figures for one assignment."""

import math
import statistics
from collections import Counter, defaultdict
from dataclasses import dataclass

from autograder.classroom.term.outcomes import Marks, StudentOutcome
from autograder.classroom.wording import question_name, without_points

MOST_BARS = 21


@dataclass(frozen=True)
class Distribution:
    bars: list[tuple[float, int]]  # each bar's lower end, and its students
    width: float
    count: int
    mean: float
    quartiles: list[float]


@dataclass(frozen=True)
class Task:
    name: str
    title: str
    points: float
    scores: list[float]  # of those who have one

    @property
    def passed(self) -> int:
        return sum(score >= self.points for score in self.scores)


def distribution(scores: list[float], points: float) -> Distribution | None:
    if not scores:
        return None
    top = max(points, *scores)
    width = next((w for w in (1, 2, 5, 10) if top / w < MOST_BARS), math.ceil(top / (MOST_BARS - 1)))
    counts = Counter(int(round(score, 6) // width) for score in scores)
    bars = [(float(index * width), counts[index]) for index in range(int(round(top, 6) // width) + 1)]
    quartiles = statistics.quantiles(scores, method="inclusive") if len(scores) > 1 else scores * 3
    return Distribution(bars, width, len(scores), statistics.fmean(scores), quartiles)


def tasks(marks: Marks, outcomes: list[StudentOutcome]) -> list[Task]:
    found = []
    for master in marks.assignment.masters:
        for cell in master.cells:
            if cell.points:
                name = question_name((master.name, cell.name), marks.name)
                scores = [score for each in outcomes if (score := each.scores.get(name)) is not None]
                title = without_points(cell.title)
                found.append(Task(name, title, cell.points, scores))
    return found


def repairs(outcomes: list[StudentOutcome]) -> list[tuple[str, list[str]]]:
    """Each repair or incident with its students, the commonest first."""
    students = defaultdict(list)
    for outcome in outcomes:
        for line in dict.fromkeys(
            outcome.result.repairs + outcome.result.incidents if outcome.result else []
        ):
            students[line].append(outcome.student)
    return sorted(students.items(), key=lambda item: -len(item[1]))
