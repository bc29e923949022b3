"""What a course keeps from students: each assignment's source, settings and secret."""

import json
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from chaingrade.assignment.source import BUILT_IN, SOURCE_FILES, Assignment, load_assignment
from chaingrade.errors import UserError
from chaingrade.files import replacing, write_text
from chaingrade.grading.secret import new_secret

FOLDER = "hidden_tests"
SETTINGS, SECRET = "release.json", "secret.txt"


class Released(NamedTuple):
    assignment: Assignment
    lang: str
    secret: str


def is_released(course: Path, name: str) -> bool:
    return (course / FOLDER / name).is_dir()


def save(course: Path, assignment: Assignment, lang: str) -> None:
    """An instructor's own lesson is copied in, so that the course can move to another machine."""
    (course / FOLDER).mkdir(mode=0o700, exist_ok=True)
    folder = course / FOLDER / assignment.name
    folder.mkdir(exist_ok=True)
    built_in = assignment.folder.name if assignment.folder.parent == BUILT_IN else None
    for name in () if built_in else SOURCE_FILES:
        if (assignment.folder / name).exists():
            with replacing(folder / name) as partial:
                partial.write_bytes((assignment.folder / name).read_bytes())
        else:
            (folder / name).unlink(missing_ok=True)
    if not (folder / SECRET).exists():
        write_text(folder / SECRET, new_secret())
    settings = {"built_in": built_in, "lang": lang, "points": assignment.points}
    write_text(folder / SETTINGS, json.dumps(settings, indent=1))


def load(course: Path, name: str) -> Released:
    folder = course / FOLDER / name
    try:
        settings = json.loads((folder / SETTINGS).read_bytes())
        built_in, lang, points = settings["built_in"], settings["lang"], dict(settings["points"])
        secret = (folder / SECRET).read_text().strip()
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise UserError(f"{folder} is damaged ({error}); release {name} again") from None
    lesson = load_assignment(built_in or folder)
    if lost := points.keys() - lesson.exercises.keys():
        raise UserError(f"{lesson.name} no longer has {min(lost)}; release {name} again")
    exercises = {key: replace(e, points=points.get(key, 0)) for key, e in lesson.exercises.items()}
    return Released(replace(lesson, name=name, exercises=exercises), lang, secret)
