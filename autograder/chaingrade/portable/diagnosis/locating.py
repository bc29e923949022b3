"""Finds the line of a mistake, and its kind. Where the evidence leaves a choice, it names none."""

from collections.abc import Sequence
from math import log
from typing import NamedTuple

from ..calling.formula import Frame
from ..judge.compare import Trial
from ..judge.kinds import Kind
from ..judge.verdict import Finding
from .flow import Flow
from .kind_clues import KindClues
from .line_clues import LineClues
from .relations import is_misshapen, is_multiple
from .repair.ranking import CLEARED, Leads
from .repair.search import Repair, Search

# The least chance at which a line, or a kind, is named. A wrong line misleads more.
SURE_OF_LINE, SURE_OF_KIND = 0.65, 0.5


class Located(NamedTuple):
    place: Frame | None = None
    kind: Kind | None = None
    repairs: Sequence[Repair] = ()  # of any line, the best first
    astray: Frame | None = None  # where the values first leave the solution's

    @property
    def repair(self) -> Repair | None:
        return next((each for each in self.repairs if each.place == self.place), None)


class Locator:
    def __init__(self, flow: Flow, trials: Sequence[Trial], is_first: bool) -> None:
        """An output that is not the first to be wrong gets only one round of edits."""
        self.flow, self.is_first = flow, is_first
        self.search = Search(flow, trials)

    def locate(self, named: Finding | None) -> Located:
        """`named` is what the outputs alone suggest or, if it has words, prove."""
        clues, search = LineClues(self.flow, named), self.search
        kind, is_certain = clues.kind, bool(named and named.messages)
        if kind and len(clues.lines.nodes) == 1:
            return Located(next(iter(clues.lines.nodes)), kind)
        for _ in search.rounds(self._leads(clues)):
            lines = clues.weigh(search.repairs)
            place = lines.likeliest(SURE_OF_LINE)
            if not is_certain:
                kinds = KindClues(clues, lines.likeliest(0), search.repairs).weigh()
                kind = kinds.likeliest(SURE_OF_KIND)
            is_named = is_certain or kind not in (None, Kind.FORMULA)
            if not self.is_first or (is_named and place):  # edits take most of the time
                break
        return Located(place, kind, search.repairs, next(iter(self.flow.strays), None))

    def _leads(self, clues: LineClues) -> Leads:
        """The likelier a line is before any edit, the sooner its edits are tried."""
        chances = clues.weigh(None).chances
        best = max(chances.values(), default=1)
        doubts = {place: min(0.8 * log(best / each), CLEARED) for place, each in chances.items()}
        wrong = self.flow.trial, self.flow.output
        return Leads(clues.kind, is_misshapen(*wrong), is_multiple(*wrong), doubts)
