"""Calls a function on fresh copies of its inputs, and reports what happened as plain data."""

import time
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, ExitStack
from functools import cached_property, partial
from typing import Any

from .formula import Frame
from .harness import given_names, with_given
from .inert import answering
from .outcome import LIBRARY_FILES, Cause, Crash, Outcome, OutOfTime, describe, describe_briefly
from .patching import Conversion, Functions, converting, loaded_functions, patched
from .source import Patch
from .trace import Watch
from .values import changed, fresh, plain
from .watching.watcher import Around, Watcher, noting

EDIT_SECONDS, WATCH_SECONDS = 0.015, 0.5
FIRST_SHARE = 0.25
# With an edit, a case gets this long, and this many times what all the cases before it took.
CASE_SECONDS, GROWTH = 0.05, 100

Timer = Callable[[float], AbstractContextManager[Any]]
Cases = Sequence[Sequence[Any]]
Once = Callable[[Sequence[Any]], Outcome]


def call(
    function: Any,
    args: Sequence[Any],
    harness: Callable[..., Any] | None,
    report: Callable[[BaseException], Crash] = describe,
    around: Around | None = None,
) -> Outcome:
    overused: list[Frame] = []
    copies = fresh(list(args), overused)
    try:
        called = partial(harness, function) if harness else function
        value = plain(around(partial(called, *copies), copies) if around else called(*copies))
        spoiled = [*map(changed, args, copies)]
    except (OutOfTime, KeyboardInterrupt):
        raise
    except BaseException as error:
        return Outcome(crash=report(error))
    mutated = tuple(i for i, yes in enumerate(spoiled) if yes) if True in spoiled else ()
    if not overused:
        return Outcome(value, None, mutated)
    # The harness may have made the call, and then there is no frame of the student's to show.
    own = [frame for frame in overused if not frame[0].startswith(LIBRARY_FILES)] or [("", 0)]
    return Outcome(value, None, mutated, tuple(own[-20:]))


class Namespaces:
    """The student's loaded code: the main namespace first, then their helper modules'."""

    def __init__(self, modules: Sequence[Any], timer: Timer, seconds: float) -> None:
        self.modules, self.timer, self.seconds = modules, timer, seconds

    def find(self, name: str) -> Any:
        for module in self.modules:
            if callable(found := module.get(name)):
                return found
        return None

    @cached_property
    def functions(self) -> Functions:
        return loaded_functions(self.modules)

    def run(
        self,
        name: str,
        harness: Callable[..., Any] | None,
        cases: Cases,
        patch: Patch | Watch | None = None,
        conversions: Sequence[Conversion] = (),
    ) -> list[Outcome]:
        """One outcome for each case. When time runs out, every outcome says so."""
        found = {each: self.find(each) for each in (name, *given_names(harness))}
        if missing := [each for each, value in found.items() if value is None]:
            return [Outcome(crash=Crash(Cause.RAISED, "NameError", missing=missing[0]))] * len(
                cases
            )
        function, harness = found[name], with_given(harness, found)
        report = describe_briefly if patch else describe
        once: Once = partial(call, function, harness=harness, report=report)
        patches: Sequence[Patch] = ()
        timed: Callable[[Once, Cases], list[Outcome]] = partial(self._timed, seconds=self.seconds)
        if isinstance(patch, Watch):
            watcher = Watcher(patch)
            patches, once = watcher.patches, partial(watcher.outcome, once)
            timed = partial(self._timed, seconds=min(self.seconds, WATCH_SECONDS))
        elif patch and len(cases) == 1:  # an edit's first try. Most crash, and nobody reads how
            patches, once = [patch], partial(noting, once)
            timed = partial(self._timed, seconds=EDIT_SECONDS)
        elif patch:
            patches, timed = [patch], self._timed_one_by_one
        with answering(), ExitStack() as changes:
            for each in patches:
                changes.enter_context(patched(self.modules, self.functions, each))
            if conversions:
                changes.enter_context(converting(self.modules, conversions))
            try:
                return timed(once, cases)
            except OutOfTime as error:
                return [Outcome(crash=report(error))] * len(cases)

    def _timed(self, once: Once, cases: Cases, seconds: float) -> list[Outcome]:
        # The first case is a small one, so an endless loop shows early.
        with self.timer(seconds * min(1, max(FIRST_SHARE, 2 / len(cases)))):
            first = once(cases[0])
        if not cases[1:]:
            return [first]
        with self.timer(seconds):
            return [first, *map(once, cases[1:])]

    def _timed_one_by_one(self, once: Once, cases: Cases) -> list[Outcome]:
        """An edit that works on one case may loop for ever on another. The long cases come last,
        so those before a case say how long it can need."""
        outcomes, end = [], time.process_time() + self.seconds
        start = time.perf_counter()  # while a timer runs, CPU time is read only to a few ms
        for args in cases:
            enough = CASE_SECONDS + GROWTH * (time.perf_counter() - start)
            with self.timer(min(enough, max(end - time.process_time(), EDIT_SECONDS))):
                outcomes.append(once(args))
        return outcomes
