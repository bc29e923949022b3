"""Chooses among options by the clues that point at each.

A clue is any text, and counts differently in each setting, such as the exercise. There are too many
pairs to list, so each is hashed to a slot in a table of weights. `tests/tuning/fit.py` fills it,
and must be run again when a clue is added or reworded.
"""

import os
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Generic, NamedTuple, TypeVar
from zlib import crc32

import numpy as np

Option = TypeVar("Option")
# A weight is kept as one character, so many steps away from this one.
ZERO, STEP = ord("O"), 0.025


class Table(NamedTuple):
    name: str
    size: int  # a prime, so that products of hashes spread over it

    @property
    def path(self) -> str:
        return os.path.join(os.path.dirname(__file__), "weights", f"{self.name}.txt")


LINES, KINDS = Table("lines", 524_287), Table("kinds", 131_071)


@cache
def _weights(table: Table) -> np.ndarray:
    with open(table.path, "rb") as file:
        return np.frombuffer(b"".join(file.read().split()), np.int8) - np.int8(ZERO)


def hashed(texts: Iterable[str]) -> np.ndarray:
    return np.array([*map(crc32, map(str.encode, texts))], np.uint64)


def crossed(settings: np.ndarray, *clues: np.ndarray) -> np.ndarray:
    """A number for each clue in each setting."""
    return np.outer(settings, np.concatenate(clues)).ravel()


def paired(clues: np.ndarray) -> np.ndarray:
    """A number for each two clues, which together may say more than they do apart."""
    return np.outer(clues, clues)[clues[:, None] < clues]


class Weighing(Generic[Option]):
    """An option's weights add up to the logarithm of the odds that it is a fair answer."""

    def __init__(
        self, table: Table, options: Sequence[Option], clues: Iterable[np.ndarray]
    ) -> None:
        self.table, self.options = table, options
        self.slots = [(each % np.uint64(table.size)).astype(np.int32) for each in clues]

    @property
    def chances(self) -> dict[Option, float]:
        """Each lies midway between the option's chance by itself, and its share among its rivals.
        Of two rivals one is mostly innocent, but two mistakes make two lines fair."""
        weights = _weights(self.table)
        sums = np.array([weights.take(each).sum() for each in self.slots]) * STEP
        odds = np.exp(sums.clip(-30, 30))
        return dict(zip(self.options, (odds / np.sqrt((1 + odds) * odds.sum())).tolist()))

    def likeliest(self, least: float) -> Option | None:
        """The best option, if its chance is at least so high."""
        chances = self.chances
        best = max(chances, key=chances.__getitem__, default=None)
        return best if best is not None and chances[best] >= least else None
