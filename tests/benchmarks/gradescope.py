"""Runs each homework's Gradescope bundle in a container without Landlock, and measures it. It needs root.

The bundle's own setup.sh installs everything, so this also needs the network. Each run's marks and hints are
held against those of the grader on this machine.
"""

import argparse
import json
import os
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from copy import deepcopy
from pathlib import Path

import psutil

sys.path.insert(0, str(Path(__file__).parents[1]))

from support.container import Container
from support.gradescope import before_publishing, hand_in, lay_out, published, results_in, total
from support.homeworks import CODED

from autograder.classroom.creation import create_class
from autograder.classroom.grading import recipe_for
from autograder.classroom.store.folder import Classroom
from autograder.gradescope.bundle import write_bundle
from course.core.material import ASSIGNMENTS

NETWORK_FILES = ("/etc/resolv.conf", "/etc/hosts", "/etc/ssl/certs/ca-certificates.crt")


def container_on(system, folder):
    """With this machine's /usr and /etc, or else on a copy of a whole system, such as debootstrap makes."""
    container = Container(folder)
    if system:
        subprocess.run(["cp", "-a", "--remove-destination", f"{system}/.", container.disk], check=True)
        container.mounts = {}
        for name in NETWORK_FILES[:2]:
            shutil.copy(name, container.path(name))
    container.mounts["/certificates.crt"] = NETWORK_FILES[2]
    container.mounts.pop("/opt/python", None)
    return container


def download_in(container, *command):
    certificates = dict.fromkeys(("SSL_CERT_FILE", "PIP_CERT"), "/certificates.crt")
    run = container.run(*command, network=True, environment=certificates)
    assert run.returncode == 0, run.stdout + run.stderr


def measured(words):
    """CPU seconds, and the most megabytes that all the processes held at once, counting shared pages once."""
    cpu = lambda: sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    before, peak = cpu(), 0
    with psutil.Popen(words) as process:
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, sum(p.memory_full_info().pss for p in process.children(recursive=True)))
            time.sleep(0.1)
    return cpu() - before, peak / 2**20


def with_answers(homework, answers):
    notebook = deepcopy(homework.release)
    for cell in notebook.cells:
        cell.source = answers.get(cell.metadata.get("nbgrader", {}).get("grade_id"), cell.source)
    return {f"{homework.name}.ipynb": json.dumps(notebook).encode()}


def submissions(homework):
    mistakes = {name: task.source(task.mistakes[0]) for name, task in homework.tasks.items()}
    return {
        "right": with_answers(homework, homework.source_answers()),
        "wrong": with_answers(homework, mistakes),
    }


def main(folder, system, names):
    create_class(folder / "class", ASSIGNMENTS, time_zone="UTC")
    container = container_on(system, folder)
    root = container.path("/autograder")
    print(
        "| Homework | Answers | Visible checks passed | Points | CPU (s) | Peak memory (MB) |\n"
        + "|---" * 6
        + "|"
    )
    for homework in (each for each in CODED if each.name in names):
        coursework = Classroom(folder / "class").coursework(homework.name)
        write_bundle(coursework, folder / "bundle.zip", memory_mb=768, minutes=10)
        shutil.rmtree(root, ignore_errors=True)
        lay_out(folder / "bundle.zip", root)
        if not container.path("/opt/autograder").exists():  # the homeworks need the same libraries
            download_in(container, "bash", "/autograder/source/setup.sh")
        with recipe_for(coursework, sandbox=True).grader() as grader:
            for kind, files in submissions(homework).items():
                hand_in(root, files)
                seconds, megabytes = measured(container.command_line("/autograder/run_autograder"))
                results = results_in(root)
                for name, mark in grader.grade(files).tests.items():
                    entry = published(results)[name]
                    assert entry["score"] == mark.score, (entry, mark)
                    assert mark.picture or entry["output"] == mark.message, (entry, mark)
                checks = [test["status"] == "passed" for test in before_publishing(results)["tests"]]
                row = f"{sum(checks)} of {len(checks)} | {total(results):g} | {seconds:.1f} | {megabytes:.0f}"
                print(f"| {homework.name} | {kind} | {row} |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=["hw1", "hw2", "hw3", "hw4", "hw5"])
    parser.add_argument("--system", type=Path, help="a folder with a bare Debian or Ubuntu system")
    arguments = parser.parse_args()
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch), arguments.system, arguments.names)
