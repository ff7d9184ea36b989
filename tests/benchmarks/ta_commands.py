"""Times every TA command, through the `autograder` program, in simulated classes of several sizes.

python tests/benchmarks/ta_commands.py [--students 150 1500] [--homeworks 5] [--keep DIR]

Each class is on Brightspace, and has handed in, been graded and been marked on this course's first homeworks.
To build it cheaply, each homework's right answers go through the sandbox once, and that result is stored for
every student with their own written answers. grading.py times the grading itself.
"""

import argparse
import json
import os
import random
import shlex
import shutil
import signal
import subprocess
import sys
import sysconfig
import tempfile
from dataclasses import replace
from pathlib import Path
from unittest import mock

sys.path.insert(0, str(Path(__file__).parent.parent))

from nbgrader import api
from support.lms import DUE, ZONE, Assistant, Pupil, Upload

from autograder.classroom import grading
from autograder.classroom.creation import create_class
from course.checks import load_tasks
from course.core import material
from course.tools.shared.notebooks import read, with_answers

ENVIRONMENT = os.environ | {"OPENBLAS_NUM_THREADS": "1", "PYTHONDONTWRITEBYTECODE": ""}
PROGRAM = Path(sysconfig.get_path("scripts"), "autograder")
PLACEHOLDER = "A written answer goes here."
WORDS = "the step gradient so is bound convex since each at most smooth rate error by we and small large"
# In the order in which they run, in the class folder.
COMMANDS = {
    "`roster FILE`": "roster ../grades.csv",
    "`roster`": "roster",
    "`grade`, with nothing new": "grade hw1",
    "`grade`, with the same zip again": "grade hw1 ../hw1.zip",
    "`export`, the first time": "export hw1 --into ../grades.csv",
    "`export`, again": "export hw1 --into ../grades.csv",
    "`mark`, until it serves": "mark hw1 --no-browser",
    "`report`": "report hw1",
    "`due`": "due hw1 '2026-10-02 23:59'",
    "`extend`": "extend hw1 sim7 --days 2",
    "`attempts`": "attempts hw1 sim7",
    "`adjust`": "adjust hw1 sim7 12 --why appeal",
    "`project`": "project sim8 hw1",
    "`match`": "match hw1 999999 --nobody",
    "`import`": "import exam ../exam.csv --out-of 50",
    "`log hw1`": "log hw1",
    "`init --update`": "init . --update hw1",
}


def simulated_pupils(count):
    letters = lambda number: "".join(chr(ord("a") + int(digit)) for digit in str(number))
    return [Pupil(1000 + n, "Sim", f"Student-{letters(n)}", f"sim{n}") for n in range(count)]


def written_answer(number):
    words = " ".join(random.Random(number).choices(WORDS.split(), k=60))
    return rf"With $\eta = 1/L$ and $k = {number}$, {words}: $$f(x_k) - f^* \le \frac{{L R^2}}{{2k}}.$$"


def right_notebook(name):
    """The tasks' right answers, and a placeholder in each written one."""
    release = read(material.ASSIGNMENTS / "release" / name / f"{name}.ipynb")
    cells = [cell.metadata.get("nbgrader", {}) for cell in release.cells]
    written = {cell["grade_id"]: PLACEHOLDER for cell in cells if cell.get("solution") and cell.get("grade")}
    code = {task: each.source() for task, each in load_tasks(material.ASSIGNMENTS / "private" / name).items()}
    return json.dumps(with_answers(release, written | code))


def filled(notebook, text):
    """A notebook's JSON, with this text as each written answer."""
    return notebook.replace(PLACEHOLDER, json.dumps(text)[1:-1])


class OneResultForAll:
    """Stands in for the pool of graders while a class is built."""

    def __init__(self, recipe, notebook, texts):
        with recipe.grader() as grader:
            self.result = grader.grade({f"{recipe.assignment.name}.ipynb": notebook.encode()})
        self.texts = texts

    def grade(self, submissions):
        notebooks = json.dumps(self.result.notebooks)
        for student, _ in submissions:
            text = self.texts[student]
            answers = [
                replace(each, text=each.text.replace(PLACEHOLDER, text)) for each in self.result.answers
            ]
            yield (
                student,
                replace(self.result, answers=answers, notebooks=json.loads(filled(notebooks, text))),
            )

    def close(self):
        pass


def build_class(folder, count, names):
    ta, pupils = Assistant(folder), simulated_pupils(count)
    create_class(ta.root, material.ASSIGNMENTS, time_zone=ZONE)
    ta.run("roster {}", ta.grade_file(pupils, names=names))
    ta.save([["id", "mark"], *([pupil.username, pupil.number % 51] for pupil in pupils)], "exam.csv")
    texts = {pupil.username: written_answer(pupil.number) for pupil in pupils}
    for name in names:
        notebook = right_notebook(name)
        uploads = [
            Upload(p, filled(notebook, texts[p.username]).encode(), file=f"{name}.ipynb") for p in pupils
        ]
        stranger = Upload(Pupil(999999, "Stan", "Stranger", ""), notebook.encode())
        pool = lambda recipe, notebook=notebook, **options: OneResultForAll(recipe, notebook, texts)
        ta.run(f"due {name} '{DUE}'")
        with mock.patch.object(grading, "open_pool", pool):
            ta.run(f"grade {name} {{}}", ta.zip([*uploads, stranger], f"{name}.zip"))
        ta.run(f"match {name} 999999 --nobody")
    with ta.classroom.gradebook() as gradebook:
        unmarked = gradebook.db.query(api.Grade).filter(api.Grade.needs_manual_grade)
        unmarked.update({"manual_score": 1, "needs_manual_grade": False})
        gradebook.db.commit()
    ta.run("log")  # takes those marks into the log, as the marking page does
    ta.run("grade hw1")  # and into the feedback pages


def cpu_seconds(words, folder):
    """Of the command and the processes that it waited for. A server is stopped once it prints its address."""
    command = [PROGRAM, *shlex.split(words)]
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen(command, cwd=folder / "class", env=ENVIRONMENT, **options) as process:
        said, stopped = [], False
        for line in process.stdout:
            said.append(line)
            if "http://127.0.0.1" in line and not stopped:
                process.send_signal(signal.SIGINT)
                stopped = True
        _, status, usage = os.wait4(process.pid, 0)
    if status and not stopped:
        sys.exit(f"autograder {words} failed:\n{''.join(said[-40:])}")
    return usage.ru_utime + usage.ru_stime


def time_commands(built, scratch):
    folder = shutil.copytree(built, scratch / "timed")
    cpu_seconds("roster", folder)  # so that no timed command compiles a library
    seconds = {title: cpu_seconds(words, folder) for title, words in COMMANDS.items()}
    shutil.rmtree(folder)
    return seconds


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--students", type=int, nargs="+", default=[150, 1500], metavar="N")
    parser.add_argument("--homeworks", type=int, choices=range(1, 6), default=5, help="how many are graded")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep the classes here, to time them again")
    arguments, columns = parser.parse_args(), []
    with tempfile.TemporaryDirectory() as scratch:
        for count in arguments.students:
            built = (arguments.keep or Path(scratch)).absolute() / f"{count}-students-{arguments.homeworks}"
            if not built.exists():
                build_class(built, count, [f"hw{number + 1}" for number in range(arguments.homeworks)])
            columns.append(time_commands(built, Path(scratch)))
    print("| CPU seconds |", *(f"{count:,} students |" for count in arguments.students))
    print("|---" * (len(columns) + 1) + "|")
    for title in COMMANDS:
        print(f"| {title} |", *(f"{column[title]:.1f} |" for column in columns))
