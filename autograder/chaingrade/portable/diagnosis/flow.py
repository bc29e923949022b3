"""Which lines a wrong output came through, and which of them are known to be right."""

import ast
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property

import numpy as np

from ..calling.formula import Frame
from ..calling.watching.recorder import leaves
from ..judge.compare import Fit, Trial
from ..judge.kinds import Kind
from ..judge.landmarks import Landmarks, among, pool, telling
from .execution import Execution
from .syntax import called, only_moves, rearranges

SUMS = ("sum", "mean")


class Flow:
    """A value is right if the solution computes it too, and then so is all that it was made from.
    A part of a right product or sum proves nothing: the rest may follow, or be what is missing.
    Any other value is stray: it is wrong, or lies on another right way."""

    def __init__(self, run: Execution, trial: Trial, output: int) -> None:
        self.run, self.trial, self.output, self.steps = run, trial, output, run.trace.steps

    @cached_property
    def landmarks(self) -> Landmarks:
        task = self.run.task
        positions = [at for at, case in enumerate(task.cases) if case is self.trial.case]
        return task.landmarks(positions[0]) if positions else Landmarks()

    @cached_property
    def _entries(self) -> tuple[np.ndarray, np.ndarray]:
        """The telling entries of all steps, and the step of each."""
        entries = np.array([entry for step in self.steps for entry in step.sample], float)
        owners = np.repeat(np.arange(len(self.steps)), [len(step.sample) for step in self.steps])
        keep = np.isin(entries, telling(entries))
        return entries[keep], owners[keep]

    def _steps_in(self, numbers: np.ndarray, wanted: bool = True) -> set[int]:
        entries, owners = self._entries
        return set(owners[among(entries, numbers) == wanted].tolist())

    @cached_property
    def _stray(self) -> set[int]:
        right, _, partial = self.landmarks
        return self._steps_in(pool(np.append(right, partial)), False) if len(right) else set()

    def _place(self, step: int) -> Frame:
        return self.run.codes[self.steps[step].site].place

    @cached_property
    def _moves(self) -> list[bool]:
        names = {each.name for each in self.run.functions}
        return [only_moves(code.node, names) for code in self.run.codes]

    def _computes(self, step: int) -> bool:
        return not self._moves[self.steps[step].site]

    def _works(self, step: int) -> bool:
        return self._computes(step) or self._rearranging[self.steps[step].site]

    @cached_property
    def _rearranging(self) -> list[bool]:
        return [rearranges(code.node) for code in self.run.codes]

    def _behind(self, steps: Iterable[int], ends: Callable[[int], bool] | None = None) -> set[int]:
        """These steps and those that they were made from, as far back as the ends."""
        found, pending = set(), list(steps)
        while pending:
            if (step := pending.pop()) not in found:
                found.add(step)
                pending += () if ends and ends(step) else self.steps[step].needs
        return found

    def _results(self, outputs: Iterable[int]) -> list[int]:
        results, task = self.run.trace.results, self.run.task
        if len(task.outputs) == 1 or len(results) != len(task.outputs):
            results = (tuple(step for item in results for step in item),) * len(task.outputs)
        return [step for output in outputs for step in results[output]]

    @cached_property
    def _right(self) -> set[int]:
        matched = self._steps_in(self.landmarks.right) - self._steps_in(self.landmarks.right, False)
        right = [at for at, fit in enumerate(self.trial.fits) if fit == Fit.RIGHT]
        apart = len(self.run.trace.results) == len(self.trial.fits)
        # The numbers of a wrong output may be right for something else, or in another order.
        matched -= self._behind(self._results([self.output]) if self.trial.got else (), self._works)
        return {*filter(self._computes, matched), *self._results(right * apart)}

    @cached_property
    def _cleared(self) -> set[int]:
        """An error may cancel in a sum, so a right sum does not clear a stray value that reaches
        the wrong output by another way too."""
        direct = self._behind(self._results([self.output]), self._right.__contains__)
        sums = {s for s in self._right if called(self.run.codes[self.steps[s].site].node) in SUMS}
        others = self._behind(self._right - sums, sums.__contains__)
        return self._behind(self._right) - ((direct & self._stray) - others)

    def _fills(self, step: int) -> bool:
        """Whether it stands for a whole array, of which a part has just been stored."""
        site, needs, _ = self.steps[step]
        return step - 1 in needs and self.steps[step - 1].site == site

    @cached_property
    def _upstream(self) -> set[int]:
        """The steps behind the wrong output. All of them, where that cannot be told."""
        results = [] if self.run.task.view else self._results([self.output])
        return self._behind(results) or set(range(len(self.steps)))

    def _places(self, steps: Iterable[int]) -> list[Frame]:
        return list(dict.fromkeys(map(self._place, sorted(steps))))

    @cached_property
    def open(self) -> list[Frame]:
        """The lines behind the wrong output that nothing clears, in the order in which they ran."""
        return self._places(self._upstream - self._cleared)

    @cached_property
    def suspects(self) -> list[Frame]:
        """Of those, the lines that compute or rearrange something."""
        return self._places(filter(self._works, self._upstream - self._cleared))

    @cached_property
    def _astray(self) -> set[int]:
        return set(filter(self._computes, (self._upstream - self._cleared) & self._stray))

    @cached_property
    def _sources(self) -> set[int]:
        """The stray steps that were made from no other."""
        after: set[int] = set()
        for step in sorted(self._upstream - self._cleared):
            if any(each in after or each in self._astray for each in self.steps[step].needs):
                after.add(step)
        return self._astray - after

    @cached_property
    def strays(self) -> list[Frame]:
        """Of those, the lines whose values the solution does not have."""
        return self._places(self._astray)

    @cached_property
    def sources(self) -> list[Frame]:
        return self._places(self._sources)

    @cached_property
    def _standings(self) -> dict[ast.AST, str]:
        groups = {
            "unproved": range(len(self.steps)),
            "cleared": self._cleared,
            "right": self._right,
            "stray": self._astray,
            "source": self._sources,
        }
        codes, steps = self.run.codes, self.steps
        return {codes[steps[at].site].node: name for name, group in groups.items() for at in group}

    def standing(self, node: ast.AST) -> str:
        """The most that is known of the values which an expression made."""
        return self._standings.get(node, "")

    @cached_property
    def right(self) -> list[Frame]:
        """The lines that gave a right value at least once."""
        return self._places(self._right)

    @cached_property
    def before_strays(self) -> set[Frame]:
        """The lines that had run when the first stray one began."""
        places = [code.place for code in self.run.codes]
        return set(places[: places.index(self.strays[0])] if self.strays else ())

    @cached_property
    def unused(self) -> set[Frame]:
        """The lines whose values reach no output."""
        used = self._behind(step for item in self.run.trace.results for step in item)
        return set(self._places(range(len(self.steps)))).difference(self._places(used))

    @cached_property
    def feeding(self) -> list[Frame]:
        """The cleared lines whose values the open ones take. A factor may be missing there."""
        needs = [n for step in self._upstream - self._cleared for n in self.steps[step].needs]
        sources = self._behind(needs, lambda step: self._works(step) and not self._fills(step))
        return self._places(sources & self._cleared)

    @cached_property
    def innocent(self) -> set[Frame]:
        return set(self._places(range(len(self.steps)))).difference(self.open)

    @cached_property
    def known(self) -> list[tuple[Kind, Frame]]:
        """The kinds of the known mistakes whose first wrong values turn up, each with its line."""
        found = []
        for number, numbers in enumerate(self.landmarks.stray):
            steps = (self._steps_in(numbers) & self._upstream) - self._cleared
            if steps:
                found.append((min(steps), number))
        known = self.run.task.known()
        return [(known[number].kind, self._place(step)) for step, number in sorted(found)]

    @cached_property
    def _had(self) -> np.ndarray:
        given = [np.ravel(leaf) for leaf in leaves(list(self.trial.case.args))]
        return pool(np.concatenate([self._entries[0], *given]))

    def is_progress(self, samples: Sequence[np.ndarray]) -> bool:
        """Whether one of these is a right value that the code did not have before."""
        return any(
            among(entries, self.landmarks.right).all() and among(entries, self._had).mean() < 0.5
            for entries in filter(len, map(telling, samples))
        )

    def has_right_operands(self, node: ast.AST) -> bool:
        """Whether everything that went into a failed operation is an input or a right value."""
        inside = set(ast.walk(node))
        steps = [at for at, s in enumerate(self.steps) if self.run.codes[s.site].node in inside]
        return not (self._behind(steps) & self._stray) - self._cleared
