"""Everything that speaks for a kind of mistake, where the outputs do not prove one."""

import ast
import re
from collections.abc import Iterator, Sequence

import numpy as np

from ..calling.formula import Frame
from ..calling.trace import Event
from ..judge.kinds import Kind
from .crashes import kind_of
from .line_clues import LineClues, edit_phrases
from .quotient import takes_a_function
from .relations import is_blank, is_misshapen, is_multiple
from .repair.gains import Gain
from .repair.search import Repair
from .weighing import KINDS, Weighing, crossed, hashed

Clue = tuple[str, Sequence[Kind | None]]
EMPHASIS = 3  # what was measured counts so many times, lest a line's many phrases drown it


class KindClues:
    def __init__(self, clues: LineClues, place: Frame | None, repairs: Sequence[Repair]) -> None:
        """`place` is the likeliest line, and `repairs` has the best first."""
        self.clues, self.run, self.flow = clues, clues.run, clues.flow
        self.place, self.repairs = place, repairs
        self.here = [each for each in repairs if each.place == place]

    def weigh(self) -> Weighing[Kind]:
        """Some clues point at a kind, whichever it is. The others say something of each."""
        pointers = list(self._pointers())
        phrases = [self.clues.phrases[self.place]] if self.place else []
        facts = np.concatenate([hashed([*{*self._symptoms()}] * EMPHASIS), *phrases])

        def clues(kind: Kind) -> np.ndarray:
            own = hashed([name for name, kinds in pointers if kind in kinds] * EMPHASIS)
            return np.append(own, crossed(hashed([kind]), facts))

        options = list(filter(self._is_possible, Kind))
        return Weighing(KINDS, options, map(clues, options))

    def _is_possible(self, kind: Kind) -> bool:
        if kind in (Kind.ONE_SIDED, Kind.STEP):
            return takes_a_function(self.run.task)
        if kind == Kind.NO_RETURN:
            functions = (each for each in self.run.functions if each.name != "__init__")
            return not all(isinstance(each.body[-1], ast.Return) for each in functions)
        return kind != Kind.NUMERICAL  # it is an accusation, and needs proof

    def _pointers(self) -> Iterator[Clue]:
        trial, here, known = self.flow.trial, self.here, self.flow.known
        blank = is_blank(trial, self.flow.output)  # as many mistakes leave it
        best = [each.kind for each in self.repairs[:1] if each.gain > Gain.ONE_CASE]
        yield f"the outputs, which are zeros: {blank}", [self.clues.kind]
        yield "the exception", [kind_of(trial.outcome.crash)] if trial.outcome.crash else []
        yield "a known mistake's values", [kind for kind, _ in known[:1]]
        yield "a known mistake's values on the line", [k for k, at in known if at == self.place]
        yield "an edit", [each.kind for each in self.repairs]
        yield "the best edit, which mends", best
        yield "the line's best edit", [each.kind for each in here[:1]]
        yield "as good an edit of the line", [e.kind for e in here if e.gain == here[0].gain]

    def _symptoms(self) -> Iterator[str]:
        trial, output, run = self.flow.trial, self.flow.output, self.run
        yield from (*self.clues.settings, *self.clues.own_settings)
        yield f"family {trial.case.family}"
        yield f"misshapen {is_misshapen(trial, output)}, multiple {is_multiple(trial, output)}"
        yield f"a gradient {bool(run.task.gradient_of)}, remembers {bool(self.clues.remembering)}"
        yield f"an argument goes unread {any(each.unread for each in run.functions[:1])}"
        yield from (event for event in Event if run.events(event))
        if crash := trial.outcome.crash:
            yield from re.findall("[a-z]{3,}", f"{crash.error} {crash.text}".lower())
        for each in self.repairs:
            yield f"edit of {each.kind}, which mends: {each.gain > Gain.CLOSER}"
        for each in self.here[:1]:
            yield from edit_phrases(each)
