"""A bounded search for one small edit that makes the student's function pass."""

import warnings
from collections.abc import Collection, Sequence
from typing import NamedTuple

from .calling import Patch
from .compare import Trial, compare, compare_all
from .definition import Definition
from .edits import Edit, Editor
from .example import smallest
from .key import Key, Task
from .verdict import Location, Student

MAX_EDITS = 600
FIRST_BATCH, LARGEST_BATCH = 6, 96
MAX_SLOW_EDITS = 4  # edits that loop for ever are cut short, but each costs its whole allowance


class Repair(NamedTuple):
    kind: str
    location: Location


class Search(NamedTuple):
    key: Key
    task: Task
    student: Student
    own: Sequence[Definition]
    trials: Sequence[Trial]

    def repair(self, suspects: Collection[int], likely: str | None) -> Repair | None:
        """Try edits on `suspects` lines first, and among them edits of the `likely` kind."""
        functions = [
            name
            for name, task in self.key.tasks.items()
            if len(task.parameters) == 1 and name != self.task.name and self.student.attempted(name)
        ]
        functions += [helper.name for helper in self.own[1:] if len(helper.parameters) == 1]
        editors = [Editor(definition, functions) for definition in self.own]
        candidates = [(editor, edit) for editor in editors for edit in editor.edits()]

        def priority(candidate: tuple[Editor, Edit]) -> tuple[bool, bool, int]:
            editor, edit = candidate
            cleared = editor is editors[0] and bool(suspects) and edit.line not in suspects
            return cleared, edit.kind != likely, edit.tier

        candidates = sorted(candidates, key=priority)[:MAX_EDITS]
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return self._first_that_passes(candidates)

    def _first_that_passes(self, candidates: Sequence[tuple[Editor, Edit]]) -> Repair | None:
        # Sizes of 1 hide most mistakes, so a case with them would let many edits through.
        failed = [trial for trial in self.trials if not trial.right]
        probe = smallest([trial for trial in failed if trial.case.general] or failed).case
        start, size, slow = 0, FIRST_BATCH, 0
        while start < len(candidates) and slow < MAX_SLOW_EDITS:
            batch: list[tuple[Repair, Patch]] = [
                (
                    Repair(edit.kind, (editor.definition.file, edit.line)),
                    (editor.definition.name, code),
                )
                for editor, edit in candidates[start : start + size]
                if (code := editor.compile(edit))
            ]
            runs = self.student.run(self.task, [probe], [patch for _, patch in batch])
            for (repair, patch), [outcome] in zip(batch, runs):
                slow += bool(outcome.crash and outcome.crash.error in ("OutOfTime", "Died"))
                if compare(self.task, probe, outcome).right and self._passes(patch):
                    return repair
            start, size = start + size, min(2 * size, LARGEST_BATCH)
        return None

    def _passes(self, patch: Patch) -> bool:
        [outcomes] = self.student.run(self.task, self.task.cases, [patch])
        return all(trial.right for trial in compare_all(self.task, outcomes))
