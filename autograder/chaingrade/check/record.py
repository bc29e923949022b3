"""A key as JSON, which any Python and NumPy version can read back."""

import json
import os
from functools import cache, partial
from typing import Any

import numpy as np

from .calling import Crash, Outcome
from .formula import Formula
from .key import Case, Key, Known, Task


def _encode(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return {"$": "array", "of": [value.ravel().tolist(), value.dtype.name, value.shape]}
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, Formula):
        return {"$": "formula", "of": [value.text, _encode(dict(value.constants)), value.limit]}
    if isinstance(value, tuple):
        return {"$": "tuple", "of": [_encode(item) for item in value]}
    if isinstance(value, list):
        return [_encode(item) for item in value]
    if isinstance(value, dict):
        return {"$": "dict", "of": [[name, _encode(item)] for name, item in value.items()]}
    return value


def _decode(tagged: dict[str, Any]) -> Any:
    kind, parts = tagged["$"], tagged["of"]
    if kind == "array":
        return np.array(parts[0], dtype=parts[1]).reshape(parts[2])
    return Formula(*parts) if kind == "formula" else {"tuple": tuple, "dict": dict}[kind](parts)


def dumps(value: Any) -> str:
    return json.dumps(_encode(value), separators=(",", ":"))


def load(folder: str, name: str) -> Any:
    # No pathlib: importing it would take a tenth of the time of a whole check.
    with open(os.path.join(folder, f"{name}.json"), "rb") as file:
        return json.load(file, object_hook=_decode)


def _without_frames(outcome: Outcome) -> Outcome:
    """Frames would point into the wrong variant's code, and name the author's folders."""
    crash = outcome.crash and Crash(outcome.crash.error, outcome.crash.text)
    return outcome._replace(crash=crash, overused=(("", 0),) if outcome.overused else ())


def record(key: Key) -> dict[str, str]:
    """The key's files by name. What only a wrong answer needs is kept apart, to load later."""
    files, tasks = {}, []
    for name, task in key.tasks.items():
        known = [(k.name, k.kind, list(map(_without_frames, k.outcomes))) for k in task.known()]
        files[f"{name}.json"] = dumps([known, task.differences()])
        tasks.append(task[:-2])
    return {**files, "the-key.json": dumps([key.assignment, tasks, key.vocabulary])}


def _known(folder: str, exercise: str) -> list[Known]:
    return [
        Known(name, kind, [Outcome(v, c and Crash(*c), *rest) for v, c, *rest in outcomes])
        for name, kind, outcomes in load(folder, exercise)[0]
    ]


def _differences(folder: str, exercise: str) -> list[Any]:
    return load(folder, exercise)[1]


def read_key(folder: str) -> Key:
    assignment, recorded, vocabulary = load(folder, "the-key")
    tasks = {}
    for *fields, cases in recorded:
        extras = folder, fields[0]
        later = cache(partial(_known, *extras)), partial(_differences, *extras)
        tasks[fields[0]] = Task._make([*fields, [Case(*case) for case in cases], *later])
    return Key(assignment, tasks, vocabulary)
