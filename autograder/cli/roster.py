"""`autograder roster` and `autograder match`: who is in the class, and whose work is whose."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from autograder.cli.common import ClassFolder, Name, command, say, say_list, writing
from course.errors import CourseError

if TYPE_CHECKING:
    from autograder.classroom.store.folder import Classroom
    from autograder.lms.grade_files import GradeFile


def roster(
    file: Annotated[
        Path | None,
        typer.Argument(metavar="[CSV]", help="The LMS's grade file, or a CSV file with id and name."),
    ] = None,
    class_folder: ClassFolder = Path(),
    replace: Annotated[bool, typer.Option("--replace", help="Whoever is not in the file has left.")] = False,
) -> None:
    """List the students, or add those in a newer roster."""
    from autograder.classroom.intake.roster import Roster
    from autograder.lms.recognition import read_grade_file

    with writing(class_folder) as classroom:
        if file:
            return enrol(classroom, read_grade_file(file), replace=replace)
        for person in Roster(classroom).people.values():
            say(person.label + (", has left" if person.left else "" if person.listed else ", on no roster"))


def enrol(classroom: "Classroom", file: "GradeFile", *, replace: bool = False) -> None:
    from autograder.classroom.intake.roster import Roster

    with classroom.locked():
        people = Roster(classroom)
        before = set(people.people)
        listed = {person.id for _, person in people.enrol(file)}
        absent = [person for person in people.people.values() if person.id not in listed and not person.left]
        for person in absent:
            person.left = replace
        people.save()
    say(f"Students in {file.sheet.path.name}: {len(listed)}, of whom {len(listed - before)} new.")
    say_list("Have left" if replace else "Not in that file, and kept", (person.label for person in absent))


def match(
    name: Name,
    account: Annotated[str, typer.Argument(metavar="ACCOUNT", help="As `grade` or `export` lists it.")],
    student: Annotated[str | None, typer.Argument(metavar="[STUDENT]", help="Whose work it is.")] = None,
    nobody: Annotated[bool, typer.Option("--nobody", help="It is no student's: keep it, uncounted.")] = False,
    class_folder: ClassFolder = Path(),
) -> None:
    """Say whose work a namesake's or a stranger's is."""
    from autograder.classroom.intake.collecting import settle

    if nobody == (student is not None):
        raise CourseError("Give either the student or --nobody.")
    with writing(class_folder, name) as classroom:
        settle(classroom, name, account, student)
        say("It will not count." if nobody else f"Matched. Next: {command(classroom, f'grade {name}')}")


def show_unmatched(classroom: "Classroom", name: str) -> None:
    from autograder.classroom.intake.collecting import unmatched
    from autograder.classroom.intake.roster import Roster

    people = Roster(classroom)
    say_list(
        "Not matched to a student",
        (held.problem(people) for held in unmatched(classroom, name)),
        f"The files are in {classroom.root / 'unmatched' / name}. Settle each, or give a newer --roster:\n"
        f"  {command(classroom, f'match {name} ACCOUNT STUDENT')}   (or --nobody in place of STUDENT)",
    )
