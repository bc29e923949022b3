"""Names the mistake behind a failed exercise and finds its line. It never changes a score."""

import ast
from collections.abc import Sequence
from functools import cached_property

from .calling import Outcome
from .catalog import Message, say
from .compare import Fit, Trial, as_expected, fit, pair_up, split_outputs
from .crashes import LIMITS, restate
from .dataflow import Dataflow
from .definition import Reach
from .example import counterexample, smallest
from .key import Key, Known, Task
from .relations import Relations, named_shape
from .search import Repair, Search
from .shortcuts import finite_differences, fixed_numbers, global_variable
from .verdict import Finding, Location, Student

BUILT_IN_FAMILIES = ("distinct", "square")


class Diagnosis:
    def __init__(self, key: Key, task: Task, student: Student, trials: Sequence[Trial]) -> None:
        self.key, self.task, self.student, self.trials = key, task, student, trials
        self.reach = Reach(task.name, student.definition, key.tasks)
        self.own = self.reach.own
        self.failed = [trial for trial in trials if not trial.right]
        # Where some cases give values, those say more about which output is at fault.
        telling = [trial for trial in self.failed if trial.got is not None] or self.failed
        self.wrong = [o for o in task.order if any(t.fits[o] != Fit.RIGHT for t in telling)]

    def finding(self) -> Finding:
        if not self.failed:
            return self._known() or self._untidy()
        first, output = self.failed[0], self.wrong[0]
        crash = first.outcome.crash
        if crash and crash.error == "NameError" and crash.missing:
            if cause := self.student.load_failure(crash.missing):
                return restate(cause, first.case, ())
            if found := global_variable(self.key, self.student, self.own, crash.missing):
                return found
        if crash and (crash.error in LIMITS or crash.error.endswith(("ImportError", "FoundError"))):
            return restate(crash, first.case, self.own)
        if not crash and first.outcome.value is None:
            return self._no_return()
        known = self._known()
        if found := global_variable(self.key, self.student, self.own):
            return found
        if not known and (found := self._shortcut(output)):
            return found

        facts = restate(crash, first.case, self.own) if crash else self._facts(first, output)
        named = known or self._by_family(output) or self._by_relation(output)
        location = facts.location
        if location is None and len(self.suspects) == 1 and len(self.own) == 1:
            location = (self.own[0].file, self.suspects[0])
        # A crash shows where a mistake surfaced, which need not be where it was made.
        settled = named and location and (not crash or self._one_step)
        if not settled and (repair := self._repair(named)):
            location = repair.location
            named = named or Finding(repair.kind, [say(f"kind.{repair.kind}")])
        if named:
            return Finding(named.kind, [*facts.messages, *named.messages], location)
        if facts.kind or crash:
            return facts._replace(messages=[*facts.messages, *self._observations(output)])
        messages = [*facts.messages, *self._observations(output), say("found.nothing")]
        wrong_here = [trial for trial in self.failed if trial.fits[output] != Fit.RIGHT]
        example = counterexample(self.task, smallest(wrong_here), output)
        return Finding(None, messages, location, example)

    @cached_property
    def flow(self) -> Dataflow | None:
        return Dataflow(self.own[0], len(self.task.outputs)) if self.own else None

    @cached_property
    def suspects(self) -> list[int]:
        return self.flow.suspects(self.wrong) if self.flow and not self.task.view else []

    @property
    def _one_step(self) -> bool:
        return len(self.own) == 1 and self.flow is not None and len(self.flow.steps) == 1

    def _at(self, line: int | None) -> Location | None:
        return (self.own[0].file, line) if self.own and line else None

    def _repair(self, named: Finding | None) -> Repair | None:
        search = Search(self.key, self.task, self.student, self.own, self.trials)
        return search.repair(self.suspects, named and named.kind)

    def _untidy(self) -> Finding:
        positions = [position for trial in self.trials for position in trial.outcome.mutated]
        if not positions:
            return Finding("recomputation", [say("kind.recomputation")])
        name = self.task.parameters[min(positions[0], len(self.task.parameters) - 1)]
        own_name = self.own[0].parameters[positions[0] :][:1] if self.own else []
        line = self.flow.first_write(own_name[0]) if self.flow and own_name else None
        return Finding("mutation", [say("found.mutation", name=name)], self._at(line))

    def _no_return(self) -> Finding:
        line = None
        if self.own:
            returns = [node for node in self.own[0].nodes if isinstance(node, ast.Return)]
            line = (returns or self.own[0].body)[-1].lineno
        return Finding("no_return", [say("kind.no_return")], self._at(line))

    def _shortcut(self, output: int) -> Finding | None:
        if not self.own:
            return None
        called = list(filter(None, map(self.student.definition, self.reach.calls)))
        if found := finite_differences(self.task, self.trials, output, [*self.own, *called]):
            for definition in called:  # blame the call, not the exercise that it calls
                if found.location and found.location not in self._own_lines:
                    return found._replace(location=self.reach.calls[definition.name])
            return found
        return fixed_numbers(self.own[0])

    @property
    def _own_lines(self) -> set[Location]:
        return {(d.file, getattr(node, "lineno", 0)) for d in self.own for node in d.nodes}

    def _facts(self, trial: Trial, output: int) -> Finding:
        """What is wrong with the result, before any guess at why."""
        task, name = self.task, self.task.outputs[output]
        if trial.got is None:
            if task.view:
                return Finding(None, [say("fact.form", output=task.name)])
            message = say("fact.count", count=len(task.outputs), outputs=", ".join(task.outputs))
            return Finding("shape", [message])
        trial = next(t for t in self.failed if t.got is not None and t.fits[output] != Fit.RIGHT)
        assert trial.got is not None
        got, expected, sizes = trial.got[output], trial.case.expected[output], trial.case.sizes
        pairs = pair_up(got, expected)
        message = say("fact.values", output=name)
        if pairs is None and isinstance(got, list) and isinstance(expected, list):
            message = say("fact.length", output=name, got=len(got), expected=len(expected))
        elif pairs is None:
            message = say("fact.form", output=name)
        for array, wanted in pairs or ():
            if array.shape != wanted.shape and not task.one_by_one:
                shapes = {"got": array.shape, "expected": wanted.shape}
                named = {role: named_shape(shape, sizes) for role, shape in shapes.items()}
                if wanted.ndim == 0:
                    message = say("fact.not_a_number", output=name, **named)
                else:
                    message = say("fact.shape", output=name, **named)
                break
        messages = [message]
        if len(self.wrong) > 1 and task.gradient_of and list(task.order) != sorted(task.order):
            messages.append(say("fact.first_wrong", output=name))
        return Finding(None, messages)

    def _known(self) -> Finding | None:
        candidates = [known for known in self.task.known() if self._matches(known, self.wrong)]
        if not candidates and len(self.wrong) > 1:
            # Two mistakes at once: the first wrong output may still show a known one.
            candidates = [k for k in self.task.known() if self._matches(k, self.wrong[:1], True)]
        if len({known.kind for known in candidates}) != 1:
            return None
        known = candidates[0]
        message = say(f"{self.task.name}.mistake.{known.name}")
        location = None if self.failed else self._untidy().location
        return Finding(known.kind, [message], location)

    def _matches(self, known: Known, outputs: Sequence[int], alone: bool = False) -> bool:
        """Whether the student's outcome equals the known mistake's on every case."""
        compared = outputs if alone else range(len(self.task.outputs))
        return all(
            self._same_outcome(trial, outcome, compared, alone)
            for trial, outcome in zip(self.trials, known.outcomes)
        )

    def _same_outcome(
        self, trial: Trial, theirs: Outcome, outputs: Sequence[int], alone: bool
    ) -> bool:
        ours, case = trial.outcome, trial.case
        if ours.crash or theirs.crash:
            if not (ours.crash and theirs.crash):
                return False
            gave_values = any(other.got is not None for other in self.trials)
            return gave_values or ours.crash[:2] == theirs.crash[:2]
        if not self.failed and (ours.mutated, ours.overused) != (theirs.mutated, theirs.overused):
            return False
        wanted = split_outputs(self.task, theirs.value, case.args)
        if trial.got is None or wanted is None:
            got, wanted, outputs = [ours.value], [theirs.value], [0]
        else:
            got = list(trial.got)
        for output in outputs:
            try:
                expected = as_expected(wanted[output])
            except ValueError:  # overflow: agreement is failing on the same case
                if trial.fits[output] == Fit.RIGHT:
                    return False
                continue
            if fit(got[output], expected, case) != Fit.RIGHT:
                # Rounding error is not reproduced digit for digit on an extreme case.
                theirs_wrong = fit(wanted[output], case.expected[output], case) == Fit.WRONG
                extreme = case.kind in ("numerical", "unstable")
                if not (extreme and theirs_wrong and trial.fits[output] == Fit.WRONG):
                    return False
        return True

    def _by_family(self, output: int) -> Finding | None:
        """A mistake that shows only in the shape, or only on one kind of input."""
        wrong = [trial.case for trial in self.trials if trial.fits[output] == Fit.WRONG]
        if not wrong:
            return Finding("shape", [say("kind.shape")])
        kinds = {case.kind for case in wrong}
        if "numerical" in kinds:
            # With no difference quotient in the code, that family found some other imprecision.
            kinds = kinds - {"numerical"} or {"unstable"}
        if len(kinds) == 1 and (kind := kinds.pop()):
            family = next((case for case in wrong if case.kind == kind), wrong[0]).family
            return Finding(kind, [self._only_on(family), say(f"kind.{kind}")])
        if {case.family for case in wrong} == {"square"}:
            return Finding("transpose", [say("relation.only_square")])
        return None

    def _by_relation(self, output: int) -> Finding | None:
        return Relations(self.task, self.trials, output).find()

    def _only_on(self, family: str) -> Message:
        if "=" in family or family in BUILT_IN_FAMILIES:
            return say("observe.only_on_sizes", family=family)
        return say("observe.only_on", about=say(f"{self.task.name}.family.{family}"))

    def _observations(self, output: int) -> list[Message]:
        """True remarks that narrow the search, though they name no kind."""
        wrong = list(dict.fromkeys(t.case.family for t in self.trials if not t.fits[output]))
        right = {trial.case.family for trial in self.trials} - set(wrong)
        remarks = []
        if wrong and "distinct" in right:
            remarks.append(self._only_on(wrong[0]))
        elif "square" in right:
            remarks.append(say("observe.square"))
        elif ones := sorted(family for family in right if family.endswith("=1")):
            remarks.append(say("observe.one", family=ones[0]))
        if self.own:
            unread = [name for name in self.own[0].parameters if name not in self.own[0].reads]
            remarks += [say("observe.unread", name=name) for name in unread[:1]]
        return remarks
