"""The table with which `autograder grade` ends."""

from rich import box
from rich.table import Column, Table

from autograder.classroom.grading import Summary
from autograder.classroom.store.folder import Classroom
from autograder.classroom.store.gradebook import standing
from autograder.classroom.store.history import Changes
from autograder.classroom.store.records import read_record
from autograder.classroom.term.decisions import read_decisions
from autograder.classroom.term.outcomes import number
from autograder.cli.common import command, console, printable, say, say_list
from autograder.results import Result


def show_results(classroom: Classroom, name: str, summary: Summary) -> None:
    table = Table(
        Column("Student", overflow="fold"),
        Column("Tests", justify="right", no_wrap=True),
        Column("To mark", justify="right"),
        Column("Notes", overflow="fold"),
        box=box.SIMPLE_HEAD,
    )
    flags, unsupported, unmarked = [], set(), 0
    settled = read_decisions(classroom).on(name).marks
    with classroom.gradebook() as gradebook:
        for student in sorted(summary.graded + summary.unchanged):
            record = read_record(classroom, name, student)
            assert record
            result, scores = record.result, standing(gradebook, name, student).scores
            awaited = 0 if student in settled else list(scores.values()).count(None)
            unmarked += awaited
            if awaited:
                flags += [f"  {student}: {flag}" for flag in result.flags]
            unsupported |= {test for test, mark in result.tests.items() if mark.score is None and mark.detail}
            earned = sum(scores.get((mark.notebook, mark.name)) or 0 for mark in result.tests.values())
            tests = (
                "flagged"
                if result.flags and None in scores.values()
                else f"{round(earned, 2):g} / {round(result.points, 2):g}"
            )
            if student in summary.graded or not summary.graded:
                table.add_row(printable(student), tests, str(awaited or ""), printable(_notes(result)))
    console().print(table)
    say_list("Marks that moved", (_move(*each) for each in sorted(summary.moved.items())))
    say(f"{name}: {len(summary.graded)} graded now, {len(summary.unchanged)} unchanged.")
    say(f"Feedback is in {classroom.root / 'feedback'}")
    if unmarked:
        say(f"Marks that await a person: {unmarked}. Next: {command(classroom, f'mark {name}')}")
    if unsupported:
        say(
            f"The source's own answers fail {', '.join(sorted(unsupported))}, so no mark was given there. "
            "Mend the source and grade again; `autograder init` on this class shows the errors."
        )
    if flags:
        say("Flagged, and given no mark:\n" + "\n".join(flags))


def describe(changes: Changes) -> str:
    shown = lambda mark: "none" if mark is None else number(mark)
    return ", ".join(
        f"{question} {shown(before)} -> {shown(after)}" for question, (before, after) in changes.items()
    )


def _move(student: str, changes: Changes) -> str:
    gain = sum((after or 0) - (before or 0) for before, after in changes.values())
    return f"{student}: {round(gain, 2):+g}  ({describe(changes)})"


def _notes(result: Result) -> str:
    notes = [mark.mistake for mark in result.marks if mark.mistake]
    notes += result.incidents[:1]
    if result.repairs:
        notes.append(result.repairs[0] if len(result.repairs) == 1 else f"{len(result.repairs)} repairs")
    return "; ".join(note.rstrip(".") for note in notes)
