"""General relations between a wrong output and the expected one. Each must hold on every case."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import combinations, product
from math import isclose, prod
from operator import itemgetter

import numpy as np

from ..catalog import Message, say
from ..judge.answer_key import Case, Task
from ..judge.compare import Fit, Trial, close, fit, pair_up
from ..judge.kinds import Kind
from ..judge.verdict import Finding

Sample = tuple[np.ndarray, np.ndarray, Case]  # got, expected, and where from


def named_shape(shape: Sequence[int], sizes: Mapping[str, int]) -> str:
    """`(N, H) = (5, 3)` where the case's sizes tell the names apart, and otherwise `(5, 3)`."""
    plain = str(tuple(shape))
    names = [[name for name, size in sizes.items() if size == n != 1] or [str(n)] for n in shape]
    if any(len(options) > 1 for options in names):
        return plain
    named = str(tuple(options[0] for options in names)).replace("'", "")
    return plain if named == plain else f"{named} = {plain}"


def samples_of(trials: Sequence[Trial], output: int) -> list[Sample]:
    """Every array of one output beside the expected one. Empty if any has the wrong structure."""
    samples = []
    for trial in trials:
        if trial.got is not None:
            pairs = pair_up(trial.got[output], trial.case.expected[output])
            if pairs is None:
                return []
            samples += [(got, expected, trial.case) for got, expected in pairs]
    return samples


def _same(got: np.ndarray, expected: np.ndarray, case: Case) -> bool:
    return got.size == expected.size and close(got, expected, case)


def is_blank(trial: Trial, output: int) -> bool:
    samples = samples_of([trial], output)
    return bool(samples) and not any(got.any() for got, _, _ in samples)


def is_misshapen(trial: Trial, output: int) -> bool:
    samples = samples_of([trial], output)
    return not samples or any(got.shape != expected.shape for got, expected, _ in samples)


def is_multiple(trial: Trial, output: int) -> bool:
    """Whether an output has the right values on one case, apart from a factor or its shape."""
    samples = [each for each in samples_of([trial], output) if np.count_nonzero(each[1]) > 2]
    for got, expected, case in samples:
        if got.size != expected.size:
            return False
        ratio = float(np.vdot(got, expected) / np.vdot(expected, expected))
        if not abs(ratio) > 1e-9 or not close(got / ratio, expected, case):
            return False
    return bool(samples)


class Relations:
    def __init__(self, task: Task, trials: Sequence[Trial], output: int) -> None:
        self.task, self.output = task, output
        # Extreme families may hold rounding that has nothing to do with the mistake.
        self.trials = [t for t in trials if t.got is not None and t.case.kind is None]
        self.samples = samples_of(self.trials, output)

    def find(self) -> Finding | None:
        if all(trial.fits[self.output] != Fit.WRONG for trial in self.trials):
            return None
        if sum(trial.case.general for trial in self.trials) < 2:
            return None
        for kind, message in self._candidates():
            return Finding(kind, [message])
        return None

    def _always(self, holds: Callable[[np.ndarray, np.ndarray, Case], bool]) -> bool:
        return all(holds(*sample) for sample in self.samples)

    def _candidates(self) -> Iterator[tuple[Kind, Message]]:
        for other, name in enumerate(self.task.outputs):
            if other != self.output and self._matches(itemgetter(other)):
                if all(trial.fits[other] == Fit.RIGHT for trial in self.trials):
                    yield Kind.WRONG_INPUT, say("relation.repeated", other=name)
                yield Kind.ORDER, say("relation.swapped", other=name)
        listed = all(isinstance(t.case.expected[self.output], list) for t in self.trials)
        if listed and self._matches(lambda expected: expected[self.output][::-1]):
            yield Kind.ORDER, say("relation.reversed")
        if not self.samples:
            return
        if self._always(lambda g, e, c: g.ndim > 1 and _same(g.swapaxes(-1, -2), e, c)):
            yield Kind.TRANSPOSE, say("relation.transposed")
        yield from self._multiples()
        yield from self._reductions()
        if self._always(lambda g, e, c: _same(np.sort(g, None), np.sort(e, None), c)):
            yield Kind.INDEXING, say("relation.shuffled")
        # Rounding small values to whole numbers gives all zeros, as many other mistakes do.
        if any(np.ptp(got) > 1 or (got % 1).any() for got, _, _ in self.samples if got.size):
            for scale, cut in product(10.0 ** np.arange(6), (np.round, np.trunc)):
                if all(_same(g, cut(e * scale) / scale, c) for g, e, c in self.samples):
                    yield Kind.UNSTABLE, say("relation.rounded")

    def _matches(self, wanted: Callable[..., object]) -> bool:
        return all(
            t.got is not None
            and fit(t.got[self.output], wanted(t.case.expected), t.case) != Fit.WRONG
            for t in self.trials
        )

    def _reductions(self) -> Iterator[tuple[Kind, Message]]:
        def sums_to(large: np.ndarray, small: np.ndarray, case: Case, axes: tuple) -> bool:
            fits = all(axis < large.ndim for axis in axes)
            return fits and _same(np.asarray(large.sum(axis=axes)), small, case)

        rank = max(max(got.ndim, expected.ndim) for got, expected, _ in self.samples)
        for count in range(1, min(rank, 4) + 1):
            for axes in combinations(range(rank), count):
                if self._always(partial(sums_to, axes=axes)):
                    yield Kind.REDUCTION, say("relation.not_summed")
                if all(sums_to(e, g, case, axes) for g, e, case in self.samples):
                    yield Kind.REDUCTION, say("relation.over_summed")
        one_axis = self._always(
            lambda g, e, c: g.size in c.sizes.values() and _same(g.sum(), e.sum(), c)
        )
        if one_axis and any(got.size != expected.size for got, expected, _ in self.samples):
            yield Kind.REDUCTION, say("relation.wrong_axis")

    def _multiples(self) -> Iterator[tuple[Kind, Message]]:
        ratios: list[tuple[float, Case]] = []
        for got, expected, case in self.samples:
            if got.size != expected.size:
                return
            square = float(np.vdot(expected, expected))
            ratio = float(np.vdot(got, expected)) / square if square > 1e-12 else 1.0
            if not ratio or not _same(got / ratio, expected, case):
                return
            if square > 1e-12:
                ratios.append((ratio, case))
        if len(ratios) < 3:
            return
        if _constant([1, *(ratio for ratio, _ in ratios)]):
            return
        if _constant([ratio for ratio, _ in ratios]):
            if isclose(ratios[0][0], -1, rel_tol=1e-5):
                yield Kind.SIGN, say("relation.negated")
            kind = Kind.SIGN if ratios[0][0] < 0 else Kind.SCALE
            yield kind, say("relation.constant_multiple")
        names = [n for n in ratios[0][1].sizes if all(case.sizes.get(n) for _, case in ratios)]
        for group in (g for count in (1, 2, 3) for g in combinations(names, count)):
            for power, key in ((1, "relation.grows"), (-1, "relation.shrinks")):
                rest = [r / prod(c.sizes[name] for name in group) ** power for r, c in ratios]
                if _constant(rest):
                    yield Kind.SCALE if rest[0] > 0 else Kind.SIGN, say(key)


def _constant(numbers: Sequence[float]) -> bool:
    return all(isclose(number, numbers[0], rel_tol=1e-5) for number in numbers)
