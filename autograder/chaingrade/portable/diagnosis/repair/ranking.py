"""The order in which edits are tried. A cost is minus the logarithm of the odds that one mends."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from math import log
from typing import NamedTuple

from ...calling.formula import Frame
from ...judge.kinds import Kind
from .function_text import ADDITION, FIRST, Edit

CLEARED = 3.0
TIER_COSTS = (-1.5, -0.5, -0.6, 0.6, 1.6)
KIND_COSTS: Mapping[Kind, float] = {
    Kind.KINK: -1.9,
    Kind.ACCUMULATION: -0.8,
    Kind.TRANSPOSE: -0.7,
    Kind.INDEXING: -0.5,
    Kind.MISSING_FACTOR: 0.7,
    Kind.WRONG_INPUT: 0.9,
    Kind.PRODUCT: 1.1,
}
RESHAPING = (Kind.TRANSPOSE, Kind.REDUCTION, Kind.ORDER)
# An edit of one of these kinds can undo what the values showed as the other.
AKIN = [
    {Kind.SCALE, Kind.REDUCTION, Kind.STEP, Kind.HARD_CODED},
    {Kind.TRANSPOSE, Kind.PRODUCT, Kind.INDEXING},
    {Kind.REDUCTION, Kind.ACCUMULATION, Kind.SHAPE},
    {Kind.ORDER, Kind.WRONG_INPUT},
    {Kind.UNSTABLE, Kind.REDUCTION},
    {Kind.MISSING_FACTOR, Kind.ACCUMULATION},
    {Kind.FORMULA, Kind.MISSING_FACTOR, Kind.KINK, Kind.WRONG_INPUT},
]


class Leads(NamedTuple):
    """What is known of the mistake before any edit is tried."""

    kind: Kind | None
    misshapen: bool
    is_multiple: bool  # the output is off by a factor alone
    doubts: Mapping[Frame, float]  # 0 for the likeliest line, up to CLEARED

    def doubt(self, place: Frame) -> float:
        return self.doubts.get(place, CLEARED)


@cache
def akin_to(kind: Kind | None) -> set[Kind | None]:
    return {kind}.union(*(group for group in AKIN if kind in group))


def costs(
    edits: Sequence[Edit], file: str, leads: Leads, is_overlooked: Callable[[str], object] | None
) -> list[float]:
    """For the edits of one function. What it is given or computes, and never uses, is likely to
    be what it lacks: `is_overlooked` tells whether a text names any such thing."""
    akin = akin_to(leads.kind)
    groups = Counter((edit.line, edit.kind, edit.tier) for edit in edits)
    shared = {}
    for (line, kind, tier), count in groups.items():
        fits = 3.4 if kind == leads.kind or (leads.kind and tier == FIRST) else 1.2 * (kind in akin)
        cost = TIER_COSTS[min(tier, ADDITION)] + KIND_COSTS.get(kind, 0) + leads.doubt((file, line))
        # A long index has hundreds of edits, which must not crowd out the few of another sort.
        shared[line, kind, tier] = (
            cost - fits + 1.5 * _is_unsuited(kind, tier, leads) + 0.7 * log(count)
        )
    return [
        shared[edit.line, edit.kind, edit.tier]
        - (2 if is_overlooked and is_overlooked(edit.text) else 0)
        for edit in edits
    ]


def _is_unsuited(kind: Kind, tier: int, leads: Leads) -> bool:
    """Wrong shapes call for an edit that changes shapes, and right ones seldom do."""
    if leads.misshapen:
        return kind in (Kind.SCALE, Kind.SIGN, Kind.KINK)
    return tier == ADDITION and kind in RESHAPING
