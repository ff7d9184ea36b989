"""Finds answers that are unusually alike, and answers that repeat `course`'s source. These are leads only."""

import ast
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import chain, combinations

from autograder.classroom.report.passages import Passages, Token, passages, weight
from autograder.results import Result
from course.checks.notebooks.master import Assignment, MasterCell, Role
from course.checks.rules import LIBRARIES
from course.core import material
from course.plots.source import as_listed

ENOUGH = 40  # tokens in common, or half as many words
MOSTLY = 0.6  # of the shorter text's unusual part
LONGEST = 20_000  # characters compared in one answer
# Highlighted with the tokens around it. A lone letter is no token.
GAP = re.compile(r"[ ,.;:']*(?:\w[ ,.;:]+)?")


@dataclass(frozen=True)
class Side:
    owner: str  # a student, or the name of something in `course`
    text: str
    shared: set[Token]

    def pieces(self) -> Iterator[tuple[str, bool]]:
        """The text in order, each piece with whether the other side has it too."""
        spans: list[list[int]] = []
        for token in sorted(self.shared):
            if spans and GAP.fullmatch(self.text[spans[-1][1] : token.start]):
                spans[-1][1] = token.end
            else:
                spans.append([token.start, token.end])
        position = 0
        for start, end in spans:
            yield self.text[position:start], False
            yield self.text[start:end], True
            position = end
        yield self.text[position:], False


@dataclass(frozen=True)
class Lead:
    question: str
    left: Side
    right: Side

    @property
    def size(self) -> int:
        return min(weight(self.left.shared), weight(self.right.shared))


@dataclass(frozen=True)
class Leads:
    pairs: list[list[Lead]]  # for each pair of students their like answers, the strongest pair first
    pasted: list[Lead]


def few(students: int) -> int:
    """The most students who can share a passage that is still unusual."""
    return max(2, min(students // 3, max(5, students // 20)))


def find_leads(assignment: Assignment, results: Mapping[str, Result]) -> Leads:
    cells = [(master.name, cell) for master in assignment.masters for cell in master.cells]
    handed_out = {renamed: _handed_out((cell for _, cell in cells), renamed) for renamed in (True, False)}
    texts: dict[tuple[str, str], dict[str, str]] = defaultdict(dict)
    for student, result in results.items():
        for answer in result.answers:
            if not answer.blank:
                texts[answer.notebook, answer.name][student] = answer.text[:LONGEST]
    pairs = defaultdict(list)
    pasted: list[Lead] = []
    for notebook, cell in cells:
        if cell.role is Role.ANSWER:
            answers = texts[notebook, cell.name]
            # The model answer's shape is what honest work tends to.
            usual = handed_out[True] | passages(cell.source, cell.is_code).keys
            for lead in _alike(cell, answers, usual):
                pairs[lead.left.owner, lead.right.owner].append(lead)
            if cell.is_code:
                pasted += _pasted(cell, answers, handed_out[False])
    strongest = sorted(pairs.values(), key=lambda leads: -sum(lead.size for lead in leads))
    return Leads(strongest, sorted(pasted, key=lambda lead: -lead.size))


def _handed_out(cells: Iterable[MasterCell], renamed: bool) -> set[int]:
    """A question's text may hold code, and an answer's template holds words."""
    texts = [(cell.released, is_code) for cell in cells for is_code in {cell.is_code, True}]
    return {key for text, is_code in texts for key in passages(text, is_code, renamed=renamed).keys}


def _unusual(found: dict[str, Passages], usual: set[int], most: int) -> dict[str, set[int]]:
    counts = Counter(chain.from_iterable(own.keys for own in found.values()))
    usual = usual | {key for key, count in counts.items() if count > most}
    return {student: own.keys - usual for student, own in found.items()}


def _alike(cell: MasterCell, answers: dict[str, str], usual: set[int]) -> Iterator[Lead]:
    found = {student: passages(text, cell.is_code) for student, text in answers.items()}
    unusual = _unusual(found, usual, few(len(answers)))
    holders, shared = defaultdict(list), defaultdict(list)
    for student in sorted(unusual):
        for key in unusual[student]:
            holders[key].append(student)
    for key, students in holders.items():
        for pair in combinations(students, 2):
            shared[pair].append(key)
    for pair, keys in sorted(shared.items(), key=lambda item: item[0]):
        if len(keys) >= MOSTLY * min(len(unusual[student]) for student in pair):
            lead = Lead(cell.name, *(Side(s, answers[s], found[s].covered(set(keys))) for s in pair))
            if lead.size >= ENOUGH:
                yield lead


def _pasted(cell: MasterCell, answers: dict[str, str], usual: set[int]) -> Iterator[Lead]:
    """Names count here: a lecture's method has one natural shape, and only its wording tells a paste."""
    found = {student: passages(text, True, renamed=False) for student, text in answers.items()}
    sources, holders = _course_index()
    for student, keys in _unusual(found, usual, max(2, len(answers) // 2)).items():
        votes = Counter(place for key in keys for place in holders.get(key, ()))
        if not votes:
            continue
        name, text, theirs = sources[min(votes, key=lambda place: (-votes[place], place))]
        common = keys & theirs.keys
        if len(common) < MOSTLY * min(len(keys), len(theirs.keys)):
            continue
        sides = (
            Side(student, answers[student], found[student].covered(common)),
            Side(name, text, theirs.covered(common)),
        )
        lead = Lead(cell.name, *sides)
        if lead.size >= ENOUGH:
            yield lead


@cache
def _course_index() -> tuple[list[tuple[str, str, Passages]], dict[int, list[int]]]:
    """Each function as a lecture lists it and as its file has it, and for each passage their places in that list."""
    sources, holders = list[tuple[str, str, Passages]](), defaultdict(list)
    for name, source in _course_functions():
        for text in (as_listed(source), source):
            found = passages(text, True, renamed=False)
            for key in found.keys:
                holders[key].append(len(sources))
            sources.append((name, text, found))
    return sources, dict(holders)


def _course_functions() -> Iterator[tuple[str, str]]:
    for path in sorted(material.PACKAGE.rglob("*.py")):
        if f"course.{path.relative_to(material.PACKAGE).parts[0].removesuffix('.py')}" not in LIBRARIES:
            continue
        text = path.read_text(encoding="utf-8")
        lines = text.split("\n")
        for top in ast.parse(text).body:
            owner = f"{top.name}." if isinstance(top, ast.ClassDef) else ""
            for node in top.body if isinstance(top, ast.ClassDef) else [top]:
                if isinstance(node, ast.FunctionDef):
                    yield f"course.{owner}{node.name}", "\n".join(lines[node.lineno - 1 : node.end_lineno])
