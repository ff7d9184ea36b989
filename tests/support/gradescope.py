"""Gradescope's side of its contract: the folder layout, what a student is shown, and the files that it exports."""

import json
import shutil
import zipfile
from datetime import UTC
from pathlib import Path
from zoneinfo import ZoneInfo

from support.lms import ZONE


def lay_out(bundle, root):
    """As when Gradescope builds an image."""
    (root / "source").mkdir(parents=True)
    with zipfile.ZipFile(bundle) as archive:
        for entry in archive.infolist():
            Path(archive.extract(entry, root / "source")).chmod(entry.external_attr >> 16)
    shutil.copy(root / "source/run_autograder", root)


def hand_in(root, files):
    for folder in ("submission", "results"):
        shutil.rmtree(root / folder, ignore_errors=True)
        (root / folder).mkdir()
    for name, content in files.items():
        (root / "submission" / name).write_bytes(content)


def results_in(root):
    results = json.loads((root / "results/results.json").read_text())
    assert "score" in results or any("score" in test for test in results["tests"])
    return results


def before_publishing(results):
    """All that a student is shown. Gradescope shows the total unless some entry is withheld."""
    tests = [test for test in results["tests"] if test.get("visibility", "visible") == "visible"]
    withheld = any(test.get("visibility") == "after_published" for test in results["tests"])
    return results | {"tests": tests, "total": None if withheld else total(results)}


def published(results):
    return {test["name"]: test for test in results["tests"] if test["visibility"] == "after_published"}


def total(results):
    return results.get("score", sum(test.get("score", 0) for test in results["tests"]))


def school_id(pupil):
    return f"00{20990000 + pupil.number}"


def export(uploads, tests=(), partners=()):
    """The files of Export Submissions. `tests` names each pupil's results, and `partners` who handed in with them."""
    files, lines = {}, ["---"]
    for upload in uploads:
        folder = f"submission_{9000 + upload.pupil.number}"
        files[f"assignment_77_export/{folder}/{upload.file}"] = upload.content
        lines += [f"{folder}:", "  :submitters:"]
        for pupil in (upload.pupil, *dict(partners).get(upload.pupil, ())):
            lines += [f"  - :name: {pupil.name}", f"    :sid: '{school_id(pupil)}'"]
            lines += [f"    :email: {pupil.username}@example.edu"]
        time = upload.time.replace(tzinfo=ZoneInfo(ZONE)).astimezone(UTC)
        lines += [f"  :created_at: {time:%Y-%m-%d %H:%M:%S}.861687000 Z", "  :score: 16.0", "  :results:"]
        names = dict(tests).get(upload.pupil, ["double_test"])
        lines += ["    tests:", *(f"    - name: '{name}'" for name in names), "  :history: []"]
    return files | {"assignment_77_export/submission_metadata.yml": "\n".join(lines) + "\n"}


def scores(rows, points=20):
    """The rows of Download Grades, from each pupil's total, status and lateness."""
    header = "Name,SID,Email,Total Score,Max Points,Status,Submission ID,Submission Time,Lateness (H:M:S)"
    yield [*header.split(","), "View Count", "Submission Count", "1: Autograder (16.0 pts)"]
    for pupil, (score, status, lateness) in rows.items():
        who = pupil.name, school_id(pupil), f"{pupil.username}@example.edu"
        work = 9000 + pupil.number, "2026-10-01 21:05:00 -0400", lateness, 0, 1, score
        yield [*who, score, f"{points}.0", status, *(() if status == "Missing" else work)]
