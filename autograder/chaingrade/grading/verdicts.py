"""Judges one program on hidden cases, charging each mistake once."""

import builtins
import re
from collections.abc import Callable, Collection, Sequence

from chaingrade.check.catalog import say
from chaingrade.check.compare import Trial, compare_all
from chaingrade.check.crashes import LIMITS, SHAPE_WORDS
from chaingrade.check.judge import NOT_ATTEMPTED, PASSED, explain, mark
from chaingrade.check.key import Task
from chaingrade.check.verdict import Finding, Verdict
from chaingrade.grading.remote import RemoteStudent

LONG_DECIMAL = re.compile(r"\d\.\d{5}")


class Judgement:
    def __init__(self, student: RemoteStudent, public_task: Callable[[str], Task]) -> None:
        self.student, self.key, self.public_task = student, student.key, public_task
        self.notes: list[str] = []

    def verdicts(self) -> dict[str, Verdict]:
        verdicts = dict.fromkeys(self.key.tasks, NOT_ATTEMPTED)
        tasks = [task for task in self.key.tasks.values() if self.student.attempted(task.name)]
        direct = [mark(task, found) for task, found in zip(tasks, self.student.run_all(tasks))]
        # Every direct score is final here, so the worker may now be given reference values.
        faulty: list[str] = []
        returning = {t.name for t, (verdict, _) in zip(tasks, direct) if verdict.status == "failed"}
        self.student.stand_ins.returning = returning
        for task, (verdict, trials) in zip(tasks, direct):
            if verdict != PASSED:
                self.student.stand_ins.names = list(faulty)
                verdict = self._second_look(task, verdict, trials)
                if verdict.status != "carried":
                    faulty.append(task.name)
            verdicts[task.name] = verdict
        return verdicts

    def _second_look(self, task: Task, direct: Verdict, trials: Sequence[Trial]) -> Verdict:
        stand_ins = self.student.stand_ins
        if stand_ins.names and self._may_inherit(task):
            stand_ins.called.clear()
            verdict, again = mark(task, self.student.run(task, task.cases)[0])
            inherited = ", ".join(name for name in stand_ins.names if name in stand_ins.called)
            if inherited and verdict == PASSED:
                finding = Finding(None, [say("status.carried", names=inherited)])
                return Verdict("carried", 1.0, finding)
            if inherited:
                names = self.student.program.slice.needed
                verdict = self._explain(task, verdict, [_without_text(t, names) for t in again])
                # Only the verdict of that run is kept: nothing that the student's code wrote.
                finding = verdict.finding._replace(example="")
                return verdict._replace(credit=max(verdict.credit, direct.credit), finding=finding)
        return self._explain(task, direct, trials)

    def _may_inherit(self, task: Task) -> bool:
        """False for a function that uses nothing else of the student's."""
        definition = self.student.definition(task.name)
        bound = {
            name for statement in self.student.program.slice.chosen for name in statement.binds
        }
        names = definition.outside.keys() - {"np"} if definition else bound
        return any(name in bound or name in self.key.tasks for name in names)

    def _explain(self, task: Task, verdict: Verdict, trials: Sequence[Trial]) -> Verdict:
        self.student.stand_ins.trips = 0
        try:
            if self._fits_public_cases_only(task, trials):
                return verdict._replace(finding=Finding("hard_coded", [say("kind.hard_coded")]))
            return explain(self.key, task, self.student, verdict, trials)
        except OSError:
            raise
        except Exception as error:  # the score does not depend on the diagnosis, and stands
            self.notes.append(f"The diagnosis of {task.name} failed: {error!r}")
            return verdict._replace(finding=Finding(None, [say("fact.values", output=task.name)]))

    def _fits_public_cases_only(self, task: Task, trials: Sequence[Trial]) -> bool:
        """Numbers are written out, and a public case passes where every hidden one fails."""
        code = (statement.text for statement in self.student.program.slice.chosen)
        if any(
            t.right or t.outcome.crash and t.outcome.crash.error == "OutOfTime" for t in trials[:3]
        ):
            return False
        if not any(map(LONG_DECIMAL.search, code)):
            return False
        public = self.public_task(task.name)
        cases = [case for case in public.cases if case.family == task.cases[0].family]
        [outcomes] = self.student.run(task, cases)
        return any(trial.right for trial in compare_all(public, outcomes))


def _without_text(trial: Trial, names_in_code: Collection[str]) -> Trial:
    crash = trial.outcome.crash
    if crash is None:
        return trial
    # These few words choose how a shape error is restated, and say nothing else.
    text = " ".join(words for words in SHAPE_WORDS if words in crash.text)
    error = (
        crash.error
        if crash.error in (*LIMITS, "ArgumentsRefused") or hasattr(builtins, crash.error)
        else "Exception"
    )
    missing = crash.missing if crash.missing in names_in_code else ""
    crash = crash._replace(error=error, text=text, missing=missing)
    return trial._replace(outcome=trial.outcome._replace(crash=crash))
