"""Calls a function on fresh copies of its inputs, and reports what happened as plain data."""

import os
import sys
import traceback
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from types import CodeType, FunctionType
from typing import Any, NamedTuple

import numpy as np

from .formula import Formula, Frame

LIBRARIES = frozenset({*sys.stdlib_module_names, "numpy"})  # all that an answer may import
HARNESS_FILE = "<harness>"
LIBRARY_FILES = (
    *(os.path.dirname(path) + os.sep for path in (os.__file__, np.__file__, __file__)),
    *(HARNESS_FILE, "<formula>", "<frozen", "<stand-in>", "<hand-out>"),
)
MAX_ENTRIES = 20_000  # no exercise returns this much
FLOAT = np.dtype(np.float64)
MAX_TEXT = 300
# Restoring a point by arithmetic, as in x += h; x -= h, leaves about this much.
RESIDUE = 1e-12
EDIT_SECONDS = 0.015  # for each case

Timer = Callable[[float], AbstractContextManager[Any]]
Patch = tuple[str, CodeType]  # a function's name, and other code for it


class OutOfTime(BaseException):
    """Raised inside student code. `except Exception` does not swallow it."""


class ArgumentsRefused(NameError):
    """The reference, standing in for the function `name`, could not use its arguments."""


class Crash(NamedTuple):
    error: str
    text: str = ""
    frames: tuple[Frame, ...] = ()  # the student's files and lines, outermost first
    shapes: tuple[tuple[str, tuple[int, ...]], ...] = ()  # the innermost frame's arrays
    missing: str = ""  # the name or module that was not found


class Outcome(NamedTuple):
    value: Any = None
    crash: Crash | None = None
    mutated: tuple[int, ...] = ()  # positions of overwritten arguments
    overused: tuple[Frame, ...] = ()  # the frames of a call that was one too many

    @property
    def crash_text(self) -> tuple[str, str] | None:
        return self.crash and (self.crash.error, self.crash.text)


def fresh(value: Any, overused: list[Frame]) -> Any:
    """A copy of an input that the callee may spoil, with formulas made callable."""
    kind = type(value)
    if kind is np.ndarray:
        return value.copy()
    if kind is list or kind is tuple:
        return kind([fresh(item, overused) for item in value])
    if kind is dict:
        return {name: fresh(item, overused) for name, item in value.items()}
    return value.function(overused) if kind is Formula else value


def _changed(before: Any, after: Any) -> bool:
    kind = type(before)
    if kind is np.ndarray is type(after) and before.shape == after.shape:
        return before.tobytes() != after.tobytes() and not np.allclose(
            after, before, rtol=RESIDUE, atol=RESIDUE
        )
    if kind is Formula:
        return getattr(after, "formula", None) is not before
    if kind is np.ndarray or type(after) is not kind:
        return True
    if kind is list or kind is tuple:
        return len(before) != len(after) or any(map(_changed, before, after))
    if kind is dict:
        return before.keys() != after.keys() or any(_changed(before[k], after[k]) for k in before)
    return before is not after and before != after


def plain(value: Any, depth: int = 0) -> Any:
    """`value` as numbers, arrays, lists and dicts. Anything else becomes its type's name."""
    if type(value) is np.ndarray and value.dtype is FLOAT and 1 < value.size <= MAX_ENTRIES:
        return value.copy()  # a later call may write to the array that this one returned
    if isinstance(value, (np.ndarray, np.generic)):
        array = np.asarray(value)
        code = array.dtype.kind
        if array.size > MAX_ENTRIES:
            return f"array {array.shape}"
        if code in "fiub":
            if array.ndim == 0:
                return plain(array.item(), depth) if code != "f" else float(array)
            return array.astype(np.float64 if code == "f" else np.int64, order="C")
        return plain(array.tolist(), depth)
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, int) and abs(value) < 2**63:
        return int(value)
    if isinstance(value, str):
        return printable(value)
    if isinstance(value, (list, tuple, deque, dict)):
        if depth < 6 and len(value) <= MAX_ENTRIES:
            if isinstance(value, dict):
                return {printable(str(k)): plain(item, depth + 1) for k, item in value.items()}
            return [plain(item, depth + 1) for item in value]
    elif isinstance(value, complex):
        return value.real if value.imag == 0 else "complex"
    elif hasattr(value, "__float__"):
        return float(value)
    return type(value).__name__


def printable(text: str) -> str:
    text = text[:MAX_TEXT]
    return text if text.isprintable() else "".join(c if c.isprintable() else " " for c in text)


def describe(error: BaseException) -> Crash:
    frames = [
        (frame, line)
        for frame, line in traceback.walk_tb(error.__traceback__)
        if not frame.f_code.co_filename.startswith(LIBRARY_FILES)
    ]
    variables = frames[-1][0].f_locals if frames else {}
    shapes = [(k, v.shape) for k, v in variables.items() if type(v) is np.ndarray]
    try:
        text = str(error)
    except Exception:
        text = ""
    missing = error.name if isinstance(error, (NameError, ImportError)) else None
    return Crash(
        "MemoryError" if isinstance(error, MemoryError) else printable(type(error).__name__),
        printable(text),
        tuple((frame.f_code.co_filename, line or 0) for frame, line in frames[-20:]),
        tuple(shapes[:50]),
        printable(str(missing or "")),
    )


def _name_only(error: BaseException) -> Crash:
    return Crash(printable(type(error).__name__))


def call(
    function: Any,
    args: Sequence[Any],
    harness: Callable[..., Any] | None,
    report: Callable[[BaseException], Crash] = describe,
) -> Outcome:
    overused: list[Frame] = []
    copies = [arg.copy() if type(arg) is np.ndarray else fresh(arg, overused) for arg in args]
    try:
        value = plain(harness(function, *copies) if harness else function(*copies))
        changed = [*map(_changed, args, copies)]
    except (OutOfTime, KeyboardInterrupt):
        raise
    except BaseException as error:
        return Outcome(crash=report(error))
    mutated = tuple(i for i, yes in enumerate(changed) if yes) if True in changed else ()
    if not overused:
        return Outcome(value, None, mutated)
    # The harness may have made the call, and then there is no frame of the student's to show.
    own = [frame for frame in overused if not frame[0].startswith(LIBRARY_FILES)] or [("", 0)]
    return Outcome(value, None, mutated, tuple(own[-20:]))


class Namespaces(NamedTuple):
    """The student's loaded code: the main namespace first, then their helper modules'."""

    modules: Sequence[Mapping[str, Any]]
    timer: Timer
    seconds: float

    def find(self, name: str) -> Any:
        for module in self.modules:
            if callable(found := module.get(name)):
                return found
        return None

    def run(
        self,
        name: str,
        harness: Callable[..., Any] | None,
        cases: Sequence[Sequence[Any]],
        patch: Patch | None = None,
    ) -> list[Outcome]:
        """One outcome for each case. When time runs out, every outcome says so."""
        function = self.find(name)
        if function is None:
            return [Outcome(crash=Crash("NameError", missing=name))] * len(cases)
        # Most edits crash, and nobody reads how.
        seconds, report = (
            (EDIT_SECONDS * len(cases), _name_only) if patch else (self.seconds, describe)
        )
        # Swapping the code object reaches every alias of the function.
        target = patch and _plain_function(self.find(patch[0]), patch[1])
        if patch and target:
            original, target.__code__ = target.__code__, patch[1]
        try:
            with self.timer(seconds):
                return [call(function, args, harness, report) for args in cases]
        except OutOfTime as error:
            return [Outcome(crash=report(error))] * len(cases)
        finally:
            if target:
                target.__code__ = original


def _plain_function(function: Any, code: CodeType) -> FunctionType | None:
    """The function, or the one under its decorator, if it can take `code`."""
    for layer in (function, getattr(function, "__wrapped__", None)):
        if type(layer) is FunctionType and not layer.__closure__ and not code.co_freevars:
            return layer
    return None
