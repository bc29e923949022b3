"""A bounded search for small edits that repair the student's code, or a part of it."""

import warnings
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from ...calling.formula import Frame
from ...calling.outcome import Cause, Outcome
from ...calling.source import Patch
from ...judge.compare import Fit, Trial, compare
from ...judge.kinds import Kind
from ..flow import Flow
from .candidates import Candidate, candidates
from .function_text import ADDITION, CHANGE, FIRST, LAST_CHANGE
from .gains import Gain, Gains
from .ranking import Leads, akin_to

ROUNDS = 100, 400, 200  # how many edits are tried in each
MOST_EFFORT = 800_000  # expressions evaluated in a round: long loops get fewer tries
FIRST_BATCH, LARGEST_BATCH = 3, 24
MOST_SLOW_EDITS = 4  # edits that loop for ever are cut short, but each costs its whole allowance
MOST_FULL_RUNS = 20
EDITS_AFTER = {Gain.SOME_CASES: 60, Gain.OUTPUT: 30}


class Attempt(NamedTuple):
    candidate: Candidate
    patch: Patch
    is_half: bool = False  # the patch holds a second edit too, further on


class Repair(NamedTuple):
    gain: Gain
    candidate: Candidate
    patch: Patch
    mended: int  # how many outputs are right on the input that was tried
    is_half: bool

    @property
    def place(self) -> Frame:
        return self.candidate.place

    @property
    def kind(self) -> Kind:
        return self.candidate.edit.kind

    @property
    def merit(self) -> tuple[int, ...]:
        edit = self.candidate.edit
        tier, is_exact = max(edit.tier, CHANGE), edit.kind != Kind.FORMULA
        return self.gain, self.mended, not edit.is_odd, -tier, is_exact


class Search:
    def __init__(self, flow: Flow, trials: Sequence[Trial]) -> None:
        self.run, self.flow, self.gains = flow.run, flow, Gains(flow, trials)
        self.repairs: list[Repair] = []  # the best first
        self._full_runs = 0
        self._effective: list[Candidate] = []  # they ran, and each gave another wrong output

    def rounds(self, leads: Leads) -> Iterator[None]:
        """Goes on only when asked, and until an edit has mended something."""
        singles = self._singles(leads)
        # Pairs come last: two mistakes can each hide what mending the other gains.
        for attempts, most in zip((singles, singles, self._pairs()), ROUNDS):
            self._try(attempts, most)
            yield
            if self.repairs and self.repairs[0].gain > Gain.ONE_CASE:
                return

    def _try(self, attempts: Iterator[Attempt], most: int) -> None:
        """A mistake can often be made up for further on, so the first repair is not the last."""
        run = self.run
        left, size, slow = min(most, MOST_EFFORT // (run.trace.effort + 1)), FIRST_BATCH, 0
        self._full_runs = 0
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            while slow < MOST_SLOW_EDITS and (batch := list(islice(attempts, min(size, left)))):
                left -= len(batch)
                for attempt, outcome in zip(batch, run.edited([each.patch for each in batch])):
                    crash = outcome.crash
                    slow += bool(crash and crash.cause in (Cause.TIMEOUT, Cause.DIED))
                    if found := self._repair(attempt, outcome):
                        self.repairs.append(found)
                        self.repairs.sort(key=lambda each: each.merit, reverse=True)
                        if self._is_beyond_doubt(found):
                            return
                        left = min(left, EDITS_AFTER.get(found.gain, left))
                size = min(2 * size, LARGEST_BATCH)

    def _is_beyond_doubt(self, repair: Repair) -> bool:
        """It changes what is written, on the first line that could be at fault."""
        edit, flow = repair.candidate.edit, self.flow
        first = (flow.strays or flow.suspects)[:1]
        changes = edit.tier < LAST_CHANGE or not (flow.open[1:] or flow.feeding)
        plain = changes and not (edit.is_odd or self.run.functions[1:] or repair.candidate.orphans)
        likeliest = edit.tier == FIRST or (plain and repair.place in first)
        return repair.gain == Gain.OUTPUT and (likeliest or repair.is_half)

    def _may_rival(self, candidate: Candidate, best: Repair) -> bool:
        """An edit of the same sort may fit nearer the source, and a change may beat an addition."""
        mine, place, flow = candidate.edit, candidate.place, self.flow
        if place == best.place or mine.kind == best.kind:
            return place != best.place
        if place in flow.innocent:
            return place in flow.feeding and mine.kind in akin_to(best.kind)
        return mine.tier < ADDITION or mine.kind in akin_to(best.kind)

    def _singles(self, leads: Leads) -> Iterator[Attempt]:
        """Compiled only as they are asked for."""
        seen = set()
        for each in candidates(self.run, leads):
            editor, edit = each
            identity = editor, edit.start, edit.end, edit.text
            mended = self.repairs and self.repairs[0].gain == Gain.OUTPUT
            if identity not in seen and (not mended or self._may_rival(each, self.repairs[0])):
                seen.add(identity)
                if patch := editor.patch(edit, each.value):
                    yield Attempt(each, patch)

    def _pairs(self) -> Iterator[Attempt]:
        """First with the edits that were a step forward, and then among the likeliest."""
        steps = [each.candidate for each in self.repairs[:2]]
        others = sorted(self._effective, key=lambda each: each.edit.tier > CHANGE)
        for first, second in chain(
            ((step, other) for step in steps for other in others[:100]),
            ((one, other) for at, other in enumerate(others) for one in others[:at]),
        ):
            editor = first.editor
            both = editor.together([first.edit, second.edit]) if editor is second.editor else None
            if both and (patch := editor.patch(both)):
                yield Attempt(min(first, second, key=lambda each: each.edit.start), patch, True)

    def _repair(self, attempt: Attempt, outcome: Outcome) -> Repair | None:
        trial, gains = compare(self.run.task, self.flow.trial.case, outcome), self.gains
        mends, closer, (candidate, patch, is_half) = gains.mends(trial), False, attempt
        if not (mends or is_half):
            is_new = gains.is_new(candidate.place, trial)
            self._effective += [candidate] * (is_new and not candidate.edit.is_odd)
            closer = gains.is_closer(candidate, trial, is_new)
        if not (closer or mends) or self._full_runs == MOST_FULL_RUNS:
            return None
        mended = sum(fit == Fit.RIGHT for fit in trial.fits) * mends
        hoped = Repair(Gain.OUTPUT if mends else Gain.CLOSER, candidate, patch, mended, is_half)
        if any(each.place == hoped.place and each.merit >= hoped.merit for each in self.repairs):
            return None
        self._full_runs += 1
        gain = gains.on_all_cases(patch, mends, closer)
        return hoped._replace(gain=gain) if gain else None
