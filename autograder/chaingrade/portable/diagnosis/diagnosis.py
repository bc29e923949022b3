"""Names the mistake behind a failed exercise and finds its line. It never changes a score."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property

from ..calling.formula import Frame
from ..calling.outcome import Crash
from ..calling.trace import Event
from ..catalog import Message, say
from ..judge.answer_key import AnswerKey, Case, Task
from ..judge.compare import Fit, Trial
from ..judge.kinds import Kind
from ..judge.verdict import Answers, Finding
from .crashes import needs_no_diagnosis, operand_shapes, quoted, restate
from .example import entries, example_for, smallest
from .execution import Execution
from .facts import what_is_wrong, where_it_fails
from .flow import Flow
from .known import known_mistake
from .locating import Located, Locator
from .relations import Relations
from .repair.gains import Gain
from .shortcuts import finite_differences, fixed_numbers, global_variable
from .slips import built_in_sum, slip
from .state import no_return, not_updated, remembered
from .wording import advice, gained, narrowed_down

VAGUE = (None, Kind.FORMULA)
LARGE = 300
MOST_OUTPUTS = 3


def _probe(faulty: Sequence[Trial]) -> Trial:
    """The trial to look into: the first, unless one like it is much quicker to run."""
    first = faulty[0]
    alike = [
        trial
        for trial in faulty
        if trial.case.general == first.case.general and (trial.got is None) == (first.got is None)
    ]
    return smallest(alike) if entries(first.case.args) > LARGE else first


def wrong_outputs(task: Task, trials: Sequence[Trial]) -> list[int]:
    """Where some cases give values, those say more about which output is at fault."""
    failed = [trial for trial in trials if not trial.right]
    telling = [trial for trial in failed if trial.got is not None] or failed
    return [at for at in task.order if any(trial.fits[at] != Fit.RIGHT for trial in telling)]


def diagnose(
    key: AnswerKey, task: Task, student: Answers, trials: Sequence[Trial], with_example: bool
) -> Finding:
    """Of the first wrong output or, where that cannot be traced, of one that can."""
    runs: dict[int, Execution] = {}  # outputs that fail on the same case share what is learnt of it

    def run_on(case: Case) -> Execution:
        return runs.setdefault(id(case), Execution(key, task, student, case))

    first = Diagnosis(key, task, student, trials, run_on)
    if evident := first.evident():
        return evident
    finding = first.traced()
    for output in first.wrong[1:MOST_OUTPUTS] if first.probe.got is not None else ():
        if finding.location and finding.kind:
            break
        later = Diagnosis(key, task, student, trials, run_on, output)
        other = later.evident() or later.traced()
        if other.location and other.kind not in VAGUE:
            return other
    return first.illustrated(finding) if with_example else finding


class Diagnosis:
    def __init__(
        self,
        key: AnswerKey,
        task: Task,
        student: Answers,
        trials: Sequence[Trial],
        run_on: Callable[[Case], Execution],
        output: int | None = None,
    ) -> None:
        self.key, self.task, self.student, self.trials = key, task, student, trials
        self.failed = [trial for trial in trials if not trial.right]
        self.wrong = wrong_outputs(task, trials)
        self.output = next(iter(self.wrong), 0) if output is None else output
        faulty = [trial for trial in self.failed if trial.fits[self.output] != Fit.RIGHT]
        self.probe = _probe(faulty or [t for t in trials if not t.outcome.tidy] or trials)
        self.run = run_on(self.probe.case)

    def _locate(self, named: Finding | None) -> Located:
        flow = Flow(self.run, self.probe, self.output)
        locator = Locator(flow, self.trials, is_first=self.output not in self.wrong[1:])
        return locator.locate(named)

    def evident(self) -> Finding | None:
        """What needs no example to be understood."""
        if not self.failed:
            return self._untidy()
        crash = self.probe.outcome.crash
        if evident := crash and (self._evident_crash(crash) or slip(self.run, crash)):
            known = known_mistake(self.task, self.trials, self.wrong)
            return evident._replace(
                kind=evident.kind or (known.kind if known else None),
                messages=[*evident.messages, *(known.messages if known else ())],
            )
        explained = self._named and self._named.messages
        return None if explained else no_return(self.run, self.probe)

    def traced(self) -> Finding:
        named = self._named
        located = Located(named.location, named.kind) if named and named.location else None
        return self._worded(named, located or self._locate(named))

    def illustrated(self, finding: Finding) -> Finding:
        """With an example, where there is no line or the kind says little."""
        if self.probe.outcome.crash or (finding.location and finding.kind not in VAGUE):
            return finding
        example = example_for(self.task, self.student, self.failed, self.output)
        messages = [*finding.messages, *[say("found.example")] * bool(example)]
        return finding._replace(messages=messages, example=example)

    @cached_property
    def _named(self) -> Finding | None:
        """A name that the outcomes support before any edit is tried."""
        task, trials, output = self.task, self.trials, self.output
        known = known_mistake(task, trials, [output])
        return (
            global_variable(self.key, self.student, self.run.functions)
            or finite_differences(self.run, trials, output)
            or remembered(self.run)
            or (known if known and known.messages else None)
            or not_updated(task, trials, output)
            or fixed_numbers(self.run.functions)
            or known
            or self._by_family()
            or Relations(task, trials, output).find()
        )

    def _worded(self, named: Finding | None, located: Located) -> Finding:
        repair, place = located.repair, located.place
        if not named and not repair:
            named = global_variable(self.key, self.student, self.run.functions, sure=False)
            place = named.location if named else place
        explained = bool(named and named.messages)
        kind = named.kind if named and explained else located.kind
        messages = [*self._facts(place), *(named.messages if named else ())]
        if not explained:
            messages += where_it_fails(self.task, self.trials, self.output)
        if not place:
            messages += narrowed_down(located, self.task.outputs[self.output], self.student)
        if repair and not explained:
            messages.append(gained(repair, self.task.outputs[self.output]))
        if repair and repair.candidate.edit.says and repair.gain > Gain.CLOSER:
            messages.append(repair.candidate.edit.says)
        elif kind and not explained:
            messages.append(advice(kind, self.task, self.output))
        elif not kind and not self.probe.outcome.crash:
            messages.append(say("found.nothing"))
        if kind in (Kind.REDUCTION, Kind.SHAPE):
            messages += built_in_sum(self.run, place)
        return Finding(kind, messages, place, repair=repair.patch if repair else None)

    def _facts(self, blamed: Frame | None) -> Iterator[Message]:
        task, crash = self.task, self.probe.outcome.crash
        if crash:
            if not all(trial.outcome.crash for trial in self.trials):
                yield say("crash.on_some")
            yield restate(crash)
            stopped = self.run.own_frames(crash.frames)[-1:]
            if stopped and stopped[0] != blamed:
                yield say("crash.at", code=quoted(self.student.source_line(stopped[0])))
            yield from operand_shapes(self.run)
            return
        yield what_is_wrong(task, self.probe, self.output, self.run.is_written)
        backward = task.gradient_of and list(task.order) != sorted(task.order)
        is_first_of_many = self.wrong[1:] and self.output == self.wrong[0]
        if backward and is_first_of_many and self.probe.got is not None:
            yield say("fact.first_wrong", output=task.outputs[self.output])
        if other := next(filter(None, (trial.outcome.crash for trial in self.failed)), None):
            yield from (say("crash.on_some"), restate(other))

    def _evident_crash(self, crash: Crash) -> Finding | None:
        if crash.error == "NameError" and crash.missing:
            if crash.missing in self.key.tasks and not self.student.attempted(crash.missing):
                return Finding(None, [say("found.finish_first", name=crash.missing)])
            if cause := self.student.load_failure(crash.missing):
                return Finding(None, [restate(cause)], cause.frames[-1] if cause.frames else None)
        if crash.error == "NotImplementedError" and (stub := self._stub(crash)):
            return Finding(None, [say("found.unwritten", name=stub)], crash.frames[-1])
        if needs_no_diagnosis(crash):
            return Finding(None, [restate(crash)], crash.frames[-1] if crash.frames else None)
        if not crash.frames and not self.task.call and self.run.functions:  # the call itself failed
            function = self.run.functions[0]
            return Finding(None, [restate(crash)], (function.file, function.node.lineno))
        return None

    def _stub(self, crash: Crash) -> str | None:
        for frame in crash.frames[-1:]:
            for each in self.student.functions_in(frame[0]):
                if each.holds(*frame) and not each.attempted:
                    return f"{each.owner}.{each.name}".lstrip(".")
        return None

    def _untidy(self) -> Finding:
        """The values are right, so an argument was overwritten or a function called too often."""
        if mutated := self.probe.outcome.mutated:
            at, own = mutated[0], self.student.definition(self.task.name)
            theirs = own.parameters[at : at + 1] if own and not self.task.call else []
            message = say("found.mutation", name="".join(theirs) or self.task.parameters[at])
            found = Finding(Kind.MUTATION, [message])
        else:
            found = Finding(Kind.RECOMPUTATION, [say("found.recomputation")])
        written = [code.place for code in self.run.events(Event.OVERWROTE)]
        place = written[0] if mutated and written else self._locate(found).place
        known = known_mistake(self.task, self.trials, ())
        return (known if known and known.messages else found)._replace(location=place)

    def _by_family(self) -> Finding | None:
        """A mistake that shows only in the shape, or only on one kind of input."""
        wrong = [trial.case for trial in self.trials if trial.fits[self.output] == Fit.WRONG]
        if not wrong:
            return Finding(Kind.SHAPE, [say("found.shape", output=self.task.outputs[self.output])])
        kinds = {case.kind for case in wrong}
        if Kind.NUMERICAL in kinds:
            # With no difference quotient in the code, that family found some other imprecision.
            kinds = kinds - {Kind.NUMERICAL} or {Kind.UNSTABLE}
        if len(kinds) == 1 and (kind := kinds.pop()):
            return Finding(kind, [])
        square = all(len({*case.sizes.values()}) == 1 for case in wrong)
        if square and {case.family for case in wrong} == {"square"}:
            return Finding(Kind.TRANSPOSE, [say("relation.only_square")])
        return None
