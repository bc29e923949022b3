"""Scores by way of nbgrader's and pytest's own commands."""

import csv
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from xml.etree import ElementTree


def nbgrader(course, *arguments, python=sys.executable, check=True):
    # A new gradebook needs the alembic command, which is installed beside the interpreter.
    path = os.pathsep.join([str(Path(python).parent), os.environ["PATH"]])
    done = subprocess.run(
        [python, "-m", "nbgrader", *arguments],
        cwd=course,
        env={**os.environ, "PATH": path},
        capture_output=True,
        text=True,
    )
    assert not check or done.returncode == 0, done.stderr
    return done


def submit(course, assignment_name, student, path):
    """Put a file, under its own name, or a folder's files where `nbgrader collect` would."""
    folder = Path(course, "submitted", student, assignment_name)
    if Path(path).is_dir():
        shutil.copytree(path, folder, dirs_exist_ok=True)
    else:
        folder.mkdir(parents=True, exist_ok=True)
        shutil.copy(path, folder)


def exported_scores(course, assignment_name):
    """By student; None for work that could not be graded."""
    nbgrader(course, "export", "--to", "grades.csv")
    with open(Path(course, "grades.csv"), newline="") as file:
        rows = [row for row in csv.DictReader(file) if row["assignment"] == assignment_name]
    return {row["student_id"]: float(row["score"]) if row["score"] else None for row in rows}


def nbgrader_scores(release_dir, assignment_name, submissions):
    """`release_dir` is the --out of `release --for nbgrader`; `submissions` maps ids to paths."""
    course = Path(release_dir, "course")
    nbgrader(course, "generate_assignment", assignment_name, "--force")
    for student, path in submissions.items():
        submit(course, assignment_name, student, path)
    nbgrader(course, "autograde", assignment_name, "--force")
    scores = exported_scores(course, assignment_name)
    return {student: scores[student] for student in submissions}


def junit_scores(report):
    """By exercise; empty for work that could not be graded."""
    return {
        case.get("name"): float(score.get("value"))
        for case in ElementTree.parse(report).iter("testcase")
        for score in case.iterfind("properties/property[@name='score']")
    }


def pytest_scores(assignment_name, path):
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder, "junit.xml")
        options = [
            f"--assignment={assignment_name}",
            f"--submission={path}",
            f"--junitxml={report}",
        ]
        command = [sys.executable, "-P", "-m", "chaingrade.integrations.pytest", *options]
        done = subprocess.run(command, capture_output=True, text=True)
        assert done.returncode in (0, 1), done.stdout + done.stderr
        return junit_scores(report)
