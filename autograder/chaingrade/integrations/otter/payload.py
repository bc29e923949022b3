"""The private part of `autograder.zip`: this package, one assignment and the release's settings.

Unpacked, it is a folder that Python can run.
"""

import json
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from chaingrade.assignment.source import PACKAGE, SOURCE_FILES, Assignment, load_assignment
from chaingrade.integrations.otter.texts import template


class Release(NamedTuple):
    assignment: Assignment
    secret: str
    lang: str
    show_results: str


def payload_files(release: Release) -> dict[str, bytes]:
    assignment = release.assignment
    settings = {**release._asdict(), "assignment": assignment.name, "points": assignment.points}
    return {
        "__main__.py": template("main.py.txt").encode(),
        "release.json": json.dumps(settings, indent=1).encode(),
        **_package_files(),
        # A variant travels as its base's lesson under its own name, with the points above.
        **{
            f"assignment/{assignment.name}/{name}": path.read_bytes()
            for name in SOURCE_FILES
            if (path := assignment.folder / name).exists()
        },
    }


def _package_files() -> dict[str, bytes]:
    """The package as a wheel installs it, with no built-in assignment."""
    files = {"chaingrade/solutions/order.txt": b""}
    for path in sorted(PACKAGE.rglob("*")):
        inside = path.relative_to(PACKAGE)
        left_out = inside.parts[0] == "solutions" or "__pycache__" in inside.parts
        if path.is_file() and not left_out:
            files[f"chaingrade/{inside.as_posix()}"] = path.read_bytes()
    return files


def read_release(folder: Path) -> Release:
    settings = json.loads((folder / "release.json").read_bytes())
    lesson = load_assignment(folder / "assignment" / settings.pop("assignment"))
    points = settings.pop("points")
    exercises = {
        name: replace(exercise, points=points.get(name, 0))
        for name, exercise in lesson.exercises.items()
    }
    return Release(replace(lesson, exercises=exercises), **settings)
