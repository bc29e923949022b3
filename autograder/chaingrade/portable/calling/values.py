"""Inputs and results as plain data: copying them, and seeing whether they changed."""

from collections import deque
from collections.abc import Callable
from typing import Any

import numpy as np

from .formula import Formula, Frame

MAX_ENTRIES = 20_000  # no exercise returns this much
FLOAT = np.dtype(np.float64)
MAX_TEXT = 300
# Restoring a point by arithmetic, as in x += h; x -= h, leaves about this much.
RESIDUE = 1e-12


def map_leaves(function: Callable[..., Any], tree: Any, *others: Any) -> Any:
    """Apply `function` inside lists, tuples and dicts. `others` have the structure of `tree`."""
    if isinstance(tree, dict):
        return {
            name: map_leaves(function, item, *(other[name] for other in others))
            for name, item in tree.items()
        }
    if type(tree) in (list, tuple):
        return type(tree)([map_leaves(function, *items) for items in zip(tree, *others)])
    return function(tree, *others)


def fresh(value: Any, overused: list[Frame]) -> Any:
    """A copy of an input that the callee may spoil, with formulas made callable."""

    def copy(leaf: Any) -> Any:
        if type(leaf) is np.ndarray:
            return leaf.copy()
        return leaf.function(overused) if type(leaf) is Formula else leaf

    return map_leaves(copy, value)


def changed(before: Any, after: Any) -> bool:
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
        return len(before) != len(after) or any(map(changed, before, after))
    if kind is dict:
        return before.keys() != after.keys() or any(changed(before[k], after[k]) for k in before)
    return before is not after and before != after


def plain(value: Any, depth: int = 0) -> Any:
    """`value` as numbers, arrays, lists and dicts. Anything else becomes its type's name."""
    if type(value) is np.ndarray and value.dtype is FLOAT and 1 < value.size <= MAX_ENTRIES:
        return value.copy()  # a later call may write to the array that this one returned
    if isinstance(value, float):
        return float(value)
    if isinstance(value, (np.ndarray, np.generic)):
        array = np.asarray(value)
        code = array.dtype.kind
        if array.size > MAX_ENTRIES:
            return f"array {array.shape}"
        if code in "fiub" and not isinstance(value, np.matrix):  # whose * is a matrix product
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
