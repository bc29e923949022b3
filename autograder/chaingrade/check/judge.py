"""The one judge, behind the student's check, bulk grading, pytest, otter and nbgrader."""

from collections.abc import Sequence

import numpy as np

from .calling import Outcome
from .catalog import say
from .compare import Fit, Trial, compare_all, credit
from .definition import Reach
from .key import Key, Task
from .verdict import Finding, Student, Verdict

PASSED = Verdict("passed", 1.0)
NOT_ATTEMPTED = Verdict("not_attempted", 0.0, Finding(None, [say("status.not_attempted")]))


def mark(task: Task, outcomes: Sequence[Outcome]) -> tuple[Verdict, list[Trial]]:
    """The status and the credit, with no word yet on why."""
    trials = compare_all(task, outcomes)
    share = credit(trials)
    if share == 1:
        return PASSED, trials
    errors = {t.outcome.crash.error for t in trials if t.outcome.crash and t.case.general}
    status = "timeout" if "OutOfTime" in errors else "error" if errors else "failed"
    wrong = [
        name
        for output, name in enumerate(task.outputs)
        if any(trial.fits[output] != Fit.RIGHT for trial in trials)
    ]
    return Verdict(status, share, wrong=wrong), trials


def explain(
    key: Key, task: Task, student: Student, verdict: Verdict, trials: Sequence[Trial]
) -> Verdict:
    """Add the finding to a verdict short of full marks."""
    from .diagnosis import Diagnosis  # right answers do not wait for it to load

    for name, location in calls_of(key, task.name, student).items():
        if not student.attempted(name):
            finding = Finding(None, [say("found.finish_first", name=name)], location)
            return verdict._replace(finding=finding)
    with np.errstate(all="ignore"):
        return verdict._replace(finding=Diagnosis(key, task, student, trials).finding())


def calls_of(key: Key, name: str, student: Student) -> dict[str, tuple[str, int]]:
    """The other exercises that `name` calls, directly or not, and where its own code does so."""
    found = dict(Reach(name, student.definition, key.tasks).calls)
    pending = list(found)
    while pending:
        caller = pending.pop()
        for callee in Reach(caller, student.definition, key.tasks).calls:
            if callee != name and callee not in found:
                found[callee] = found[caller]
                pending.append(callee)
    return {other: found[other] for other in key.tasks if other in found}
