"""Run as root in a container without Landlock, this grades a few notebooks and prints what it saw, as JSON."""

import json
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from support.grading import Copy, answer, check, printed, scores, write_source
from support.probes import probe

from autograder import Grader, Limits
from autograder.engine.sandbox.confinement import has_landlock

CLASS = Path("/srv/class")
SOLUTION = "def stamp(path):\n    with open(path, 'a') as file:\n        file.write('!')"
CELLS = [
    answer("scratch", "pass"),
    answer("stamp", SOLUTION),
    check(
        "stamp_test",
        1,
        "import tempfile\nfile = tempfile.NamedTemporaryFile()\nstamp(file.name)\nassert file.read() == b'!'",
        "import expected",
    ),
]
SECRETS = [
    "/srv/class/source/walls/walls.ipynb",
    "/srv/class/private/walls/expected.py",
    "/srv/class/gradebook.db",
    "/opt/course/assignments/source/hw1/hw1.ipynb",
    "/opt/course/course/methods/gradient.py",
    "/opt/course/autograder/limits.py",
    "../private/expected.py",
]
LOOK_AROUND = f"""
import json, os, sqlite3
def works(action, *arguments):
    try:
        return action(*arguments) or True
    except PermissionError:
        return False
print(json.dumps({{
    "read": [path for path in {SECRETS!r} if works(lambda: open(path).close())],
    "own data": open("data/x.txt").read(),
    "renamed a data folder": works(os.rename, "data", "other"),
    "wrote in /tmp": works(lambda: open("/tmp/left-behind", "w").close()),
}}))
"""
# Each student names their folder, waits until all the others have, and then tries theirs.
MEET = """
import glob, json, os, time
with open(f"/var/tmp/{os.getuid()}.partial", "w") as file:
    file.write(os.getcwd())
os.rename(file.name, f"/var/tmp/{os.getuid()}.folder")
def wait_for(pattern):
    while len(found := glob.glob(pattern)) < 3:
        time.sleep(0.05)
    return found
folders = [open(path).read() for path in wait_for("/var/tmp/*.folder")]
print(json.dumps([os.getuid(), sum(os.access(folder, os.X_OK) for folder in folders)]))
open(f"/srv/meeting/{os.getuid()}", "w").close()
_ = wait_for("/srv/meeting/*")
"""


def make_class():
    source = write_source(CLASS, "walls", CELLS, files={"data/x.txt": "x"})
    (CLASS / "private/walls").mkdir(parents=True, exist_ok=True)
    (CLASS / "private/walls/expected.py").touch()
    (CLASS / "gradebook.db").touch()
    return source


def modes():
    places = [CLASS, *Path("/opt/course").iterdir(), *Path("/opt/course/course").iterdir()]
    return {path: path.stat().st_mode for path in places}


def copy(scratch="pass", stamp=SOLUTION):
    return Copy(CELLS, {"scratch": scratch, "stamp": stamp}).notebook


def walls():
    source, seen = make_class(), {"landlock": has_landlock(), "ten probes": probe(sandbox=True)}
    before = modes()
    with Grader(source, secret=[CLASS], limits=Limits(cpu_seconds=3), retry_time_outs=False) as grader:
        result = grader.grade_notebook(copy(LOOK_AROUND))
        seen |= json.loads(printed(result)) | scores(result)
        seen["still in /tmp"] = Path("/tmp/left-behind").exists()
        seen["endless loop"] = grader.grade_notebook(copy("while True: pass")).incidents
    return seen | {"permissions restored": modes() == before}


def two_graders():
    source, seen = make_class(), {}
    Path("/srv/meeting").mkdir()
    Path("/srv/meeting").chmod(0o777)
    before, options = modes(), {"secret": [CLASS], "limits": Limits(cpu_seconds=600)}
    with Grader(source, **options) as second:
        with Grader(source, **options) as first, ThreadPoolExecutor(3) as threads:
            results = threads.map(lambda grader: grader.grade_notebook(copy(MEET)), [first, first, second])
            seen["users"] = [json.loads(printed(result)) for result in results]
        seen["read after the first ended"] = json.loads(printed(second.grade_notebook(copy(LOOK_AROUND))))[
            "read"
        ]
    return seen | {"permissions restored": modes() == before}


def refusal():
    from course.core.errors import CourseError

    source = make_class()
    try:
        with Grader(source, secret=[CLASS]) as grader:
            return scores(grader.grade_notebook(copy()))
    except CourseError as error:
        return str(error)


if __name__ == "__main__":
    print(json.dumps(globals()[sys.argv[1]]()))
