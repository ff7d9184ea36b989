"""The file NAME.checks.json, which carries a homework's visible examples to students."""

import json
from dataclasses import dataclass
from pathlib import Path

from course.checks.cases import Case
from course.core.errors import CourseError

FORMAT = 1


@dataclass(frozen=True)
class Examples:
    """Each task's visible examples, in the notebook's order, and the names that answers may call."""

    tasks: dict[str, list[Case]]
    allowed: list[str] | None = None


def file_name(homework: str) -> str:
    return f"{homework}.checks.json"


def find_examples(homework: str, folder: Path) -> Path:
    """The file beside the notebook; for a notebook that was moved alone, the one that the course ships."""
    if (beside := folder / file_name(homework)).is_file():
        return beside
    from course.core.material import ASSIGNMENTS

    if (shipped := ASSIGNMENTS / "release" / homework / file_name(homework)).is_file():
        return shipped
    raise CourseError(f"{file_name(homework)} is missing: put it in the same folder as the notebook.")


def read_examples(path: Path) -> Examples:
    try:
        stored = json.loads(path.read_bytes())
        if stored["format"] > FORMAT:
            raise CourseError(f"{path} comes from a newer version of the course: upgrade the package.")
        tasks = {task: [Case.from_json(case) for case in cases] for task, cases in stored["tasks"].items()}
        return Examples(tasks, stored.get("allowed"))
    except (ValueError, LookupError, TypeError, AttributeError):
        raise CourseError(
            f"{path} is damaged: replace it with the copy that came with the homework."
        ) from None


def examples_text(examples: Examples) -> str:
    """The file's text, with one line an example, so that a change to one task shows as that alone."""
    tasks = []
    for task, cases in examples.tasks.items():
        lines = [json.dumps(case.to_json(), separators=(",", ":")) for case in cases]
        tasks.append(f'"{task}": [\n' + ",\n".join(lines) + "\n]")
    head = f'{{"format": {FORMAT}, "allowed": {json.dumps(examples.allowed)}, "tasks": {{\n'
    return head + ",\n".join(tasks) + "\n}}\n"
