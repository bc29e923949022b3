"""Everything that speaks for or against a line as the place of the mistake."""

import ast
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

import numpy as np

from ..calling.formula import Frame
from ..calling.trace import Event
from ..judge.kinds import Kind
from ..judge.verdict import Finding
from .flow import Flow
from .lines import Lines
from .phrases import Phrases, differences
from .repair.call_edits import OPTION
from .repair.gains import Gain
from .repair.search import Repair
from .repair.variables import variable_in
from .syntax import MODULES, called, changed_by, root_name
from .weighing import LINES, Weighing, crossed, hashed, paired

Clue = tuple[str, Iterable[Frame]]


class LineClues:
    def __init__(self, flow: Flow, named: Finding | None) -> None:
        """`named` is what the outputs alone show the mistake to be."""
        self.run, self.flow, self.lines = flow.run, flow, Lines(flow.run)
        self.kind: Kind | None = named.kind if named else None
        task, trial = self.run.task, flow.trial
        sign = self.kind or ("crash" if trial.outcome.crash else "")
        seen = f"{sign} {trial.case.family} {task.outputs[flow.output]}"
        symptom = named.messages[0].key if named and named.messages else seen
        self.settings = ["any", f"sign {sign}"]
        self.own_settings = [task.name, f"{task.name} {symptom}"]  # no other exercise has these
        crash, phrases = trial.outcome.crash, Phrases(flow, self.lines)
        idle = self.lines.watching - {*trial.outcome.overused, *(crash.frames if crash else ())}
        self.phrases = {at: hashed(phrases.of(at)) for at in self.lines.nodes if at not in idle}

    def weigh(self, repairs: Sequence[Repair] | None) -> Weighing[Frame]:
        """`repairs` has the best first, and is None until edits have been tried."""
        best = {each.place: each for each in reversed(repairs or ())}
        measured: dict[Frame, set[str]] = defaultdict(set)
        for name, places in (*self._without_edits, *self._of_repairs(repairs or (), best)):
            for place in places:
                measured[place].add(name)

        def clues(place: Frame) -> np.ndarray:
            repair = best.get(place)
            gain = min(repair.gain, Gain.ONE_CASE) if repair else Gain.NOTHING
            state = f"{'untried' if repairs is None else gain.name} {place in self.flow.strays[:1]}"
            settings = hashed([*self.settings, *self.own_settings, state])
            facts = hashed(measured[place])
            edit = hashed(edit_phrases(repair) if repair else ())
            return np.append(crossed(settings, facts, edit, self.phrases[place]), paired(facts))

        return Weighing(LINES, list(self.phrases), map(clues, self.phrases))

    def _near(self, name: str, places: Sequence[Frame]) -> Iterator[Clue]:
        """A fault often shows on another line than the one that causes it."""
        for place in places[:1]:
            yield name, [place]
            for distance, ring in enumerate(self.lines.behind(place, self.flow.right)):
                yield f"feeds {name} through {distance} lines", ring
            yield f"calls {name}", self.lines.calling(place)
            yield f"encloses {name}", self.lines.around(place)

    def _of_repairs(self, repairs: Sequence[Repair], best: dict[Frame, Repair]) -> Iterator[Clue]:
        mending = [each.place for each in repairs if each.gain > Gain.CLOSER]
        yield from self._near("the best edit", [each.place for each in repairs])
        yield "first stray, and no edit mends", self.flow.strays[:1] * (not mending)
        for place, repair in best.items():
            rivals = {other for other, each in best.items() if each.gain == repair.gain}
            ran = [code.place for code in self.run.codes if code.place in rivals]
            order = f"{[place] == ran[:1]} {[place] == ran[-1:]}"
            yield f"one of {min(len(rivals), 3)} with such an edit, {order}", [place]
            yield from ((name, [place]) for name in self._of_repair(repair))
            if sources := self._sources(repair):
                yield "the edit changes a value that is set elsewhere", [place]
                yield f"sets what an edit changes, which mends: {place in mending}", sources

    def _of_repair(self, repair: Repair) -> Iterator[str]:
        editor, edit = repair.candidate
        facts = {
            "the edit mends every output": repair.mended == len(self.run.task.outputs),
            "the edit comes before any stray": repair.place in self.flow.before_strays,
            "the edit goes against the code's intent": edit.is_odd,
            "the edit uses what went unused": repair.candidate.revives,
            "the edit leaves a variable unread": repair.candidate.orphans,
            "the edit spans lines": "\n" in editor.between(edit.start, edit.end),
            "the edit is one of two": repair.is_half,
            "the edit sets a helper's option": edit.rule == OPTION,
            "the edit is of the kind that the outputs show": edit.kind == self.kind,
        }
        yield from (name for name, holds in facts.items() if holds)
        yield from (f"gain {repair.gain.name}", f"tier {edit.tier}", f"edit of {edit.kind}")

    def _sources(self, repair: Repair) -> list[Frame]:
        """An edit of a variable's use may undo what was done where it was set."""
        editor, edit = repair.candidate
        replaced = [
            node
            for node in self.lines.nodes.get(repair.place, ())
            if variable_in(node) or self.run.is_own(called(node))
            for start, end in [editor.span(node)]
            if start == edit.start and (end == edit.end or edit.kind == Kind.WRONG_INPUT)
        ]
        return self.lines.setting(repair.place, replaced)

    @cached_property
    def _without_edits(self) -> list[Clue]:
        return [*self._of_values(), *self._of_events(), *self._of_text()]

    def _of_values(self) -> Iterator[Clue]:
        flow = self.flow
        yield from self._near("the first stray", flow.strays)
        for name, places in (
            ("stray", flow.strays),
            ("source of strays", flow.sources),
            ("suspect", flow.suspects),
        ):
            for at, place in enumerate(places):
                yield f"{name} {min(at, 2)} of {min(len(places), 3)}", [place]
            yield f"last {name}", places[-1:]
        yield "cleared", flow.innocent
        yield "gives a right value", flow.right
        yield "feeds what is not cleared", flow.feeding
        yield "reaches the wrong output", flow.open
        yield "reaches no output", flow.unused
        for kind, place in flow.known:
            yield f"a known mistake's values, of the same kind: {kind == self.kind}", [place]

    def _of_events(self) -> Iterator[Clue]:
        run, lines, outcome = self.run, self.lines, self.flow.trial.outcome
        if stopped := run.stopped:
            right = self.flow.has_right_operands(stopped.node)
            yield f"crashes, on right operands: {right}", [stopped.place]
            yield (
                "sets an operand of the crash",
                lines.setting(stopped.place, ast.walk(stopped.node)),
            )
        if outcome.crash:
            frames = run.own_frames(outcome.crash.frames)[::-1]
            yield from self._near("the crash", frames)
            yield f"raises {outcome.crash.error}", frames[:1]
        yield from self._near("a call too many", run.own_frames(outcome.overused)[::-1])
        for event in Event:
            for code in run.events(event)[:1]:
                owner = ast.walk(getattr(code.node, "value", code.node))
                yield event, [code.place]
                yield f"sets the array of {event}", lines.setting(code.place, owner)

    def _of_text(self) -> Iterator[Clue]:
        run, lines, nodes = self.run, self.lines, self.lines.nodes
        yield "did not run", nodes.keys() - {code.place for code in run.codes}
        yield "uses a container that outlives the call", self.remembering
        for function in run.functions:
            own = [place for place in nodes if lines.function_at(place) is function]
            is_helper = (function.owner or function.name) != run.task.name
            yield f"one of {min(len(own), 5)} lines, in a helper: {is_helper}", own
            unread = {*function.variables} - {*function.reads, "self", "_"}
            yield f"beside an unread variable, in a helper: {is_helper}", own * bool(unread)
            yield "sets what is never read", [p for n in unread for p in lines.setters(function, n)]

    @cached_property
    def remembering(self) -> list[Frame]:
        changed = {
            name
            for function in self.run.functions
            for name in map(root_name, filter(None, map(changed_by, function.nodes)))
            if name in function.outside and name not in MODULES
        }
        return self.lines.having(lambda node: getattr(node, "id", "") in changed) if changed else []


def edit_phrases(repair: Repair) -> set[str]:
    editor, edit = repair.candidate
    found = {f"rule {edit.rule}", *differences(editor.between(edit.start, edit.end), edit.text)}
    return {f"{phrase}, which mends: {repair.gain > Gain.CLOSER}" for phrase in found}
