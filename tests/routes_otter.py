"""Grades one submission through `otter run`, or through `run_autograder` as Gradescope would."""

import json
import shlex
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path


def scores(report):
    return {test["name"]: test["score"] for test in report["tests"] if "score" in test}


def otter_run(release_dir, submission_path):
    """The `results.json` of the stock command. Raises RuntimeError where it gives none."""
    archive = Path(release_dir, "autograder.zip")
    with tempfile.TemporaryDirectory() as out:
        command = [sys.executable, "-P", "-m", "otter", "run", "-a", archive, "-o", out]
        ended = subprocess.run([*command, submission_path], capture_output=True, text=True)
        if ended.returncode:
            raise RuntimeError(ended.stderr)
        return json.loads(Path(out, "results.json").read_bytes())


def build_image(release_dir, root):
    """The tree as `setup.sh` leaves it, but with this Python for the one that it installs."""
    source = root / "source"
    with zipfile.ZipFile(Path(release_dir, "autograder.zip")) as archive:
        archive.extractall(source)
    with zipfile.ZipFile(source / "requirements.zip") as payload:
        payload.extractall(source / "grader")
    python = source / "venv" / "bin" / "python"
    python.parent.mkdir(parents=True)
    python.write_text(f'#!/bin/sh\nexec {shlex.quote(sys.executable)} "$@"\n')
    python.chmod(0o755)
    Path(shutil.copy(source / "run_autograder", root)).chmod(0o755)
    return root


def upload(root, submission_path):
    """Replace the tree's submission. Like Gradescope, it unpacks a zip."""
    path, folder = Path(submission_path), root / "submission"
    shutil.rmtree(folder, ignore_errors=True)
    shutil.rmtree(root / "results", ignore_errors=True)
    folder.mkdir()
    (root / "results").mkdir()
    if path.is_dir():
        shutil.copytree(path, folder, dirs_exist_ok=True)
    elif zipfile.is_zipfile(path):
        shutil.unpack_archive(path, folder, "zip")
    else:
        shutil.copy(path, folder)


def read_report(root):
    return json.loads((root / "results" / "results.json").read_text(encoding="utf-8"))


def run_autograder(root, submission_path, **options):
    """Time this one, on a tree that has graded before: its first run compiles the package."""
    upload(root, submission_path)
    subprocess.run([root / "run_autograder"], cwd=root, check=True, **options)
    return read_report(root)


def otter_run_scores(release_dir, submission_path) -> dict[str, float]:
    return scores(otter_run(release_dir, submission_path))


def run_autograder_scores(release_dir, submission_path) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        report = run_autograder(build_image(release_dir, Path(folder)), submission_path)
    if report["extra_data"]["status"] == "grader_error":
        raise RuntimeError(report["extra_data"]["cause"])
    return scores(report)
