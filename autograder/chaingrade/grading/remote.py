"""A student whose code runs in a confined worker. A lost worker is replaced."""

import marshal
from collections.abc import Sequence
from typing import Any

from chaingrade.check.calling import Crash, Outcome, Patch, printable
from chaingrade.check.definition import Definition
from chaingrade.check.key import Case, Key, Task
from chaingrade.check.verdict import Location
from chaingrade.grading.stand_ins import StandIns
from chaingrade.intake.program import Program
from chaingrade.worker import wire
from chaingrade.worker.sandbox import Sandbox, WorkerLost

# After this many top-level statements have hung or killed a worker, risky ones are skipped.
MAX_LOAD_LOSSES = 5
# Each edit that is tried may call the stand-ins many times, so the search ends after this many.
MAX_SEARCH_TRIPS = 100


class RemoteStudent:
    def __init__(self, program: Program, key: Key, sandbox: Sandbox, stand_ins: StandIns) -> None:
        self.program, self.key, self.sandbox, self.stand_ins = program, key, sandbox, stand_ins
        self._modules = program.statements()
        self._statements = [each for module in self._modules.values() for each in module]
        self._failures = {
            number: statement.crash
            for number, statement in enumerate(self._statements)
            if not statement.code and statement.crash
        }
        self._skipped = set(self._failures)
        self._losses = 0
        self._callables: Sequence[str] = ()
        self._alive = False
        self._definitions: dict[str, Any] = {}
        self._standing_in: set[str] = set()
        self._start()

    def _load_request(self) -> wire.Load:
        numbers = {statement: number for number, statement in enumerate(self._statements)}
        modules = {
            name: [
                wire.Statement(numbers[s], marshal.dumps(s.code), tuple(s.binds), s.risky)
                for s in statements
                if numbers[s] not in self._skipped
                if not (s.risky and self._losses >= MAX_LOAD_LOSSES)
            ]
            for name, statements in self._modules.items()
        }
        imports = self.program.library_imports()
        return wire.Load(
            modules, self.program.keep, imports, tuple(self.key.tasks), self.program.packages()
        )

    def _start(self) -> None:
        while not self._alive and self._losses <= MAX_LOAD_LOSSES:
            self.sandbox.start(self._load_request())
            self._standing_in, current = set(), None
            try:
                for _ in range(2 * len(self._statements) + 1):
                    reply = self.sandbox.receive()
                    if not isinstance(reply, wire.Loading):
                        break
                    current = reply.statement
                if not isinstance(reply, wire.Loaded):
                    raise self.sandbox.lose("Died")
            except WorkerLost as lost:
                self._losses += 1
                if current is not None and 0 <= current < len(self._statements):
                    statement = self._statements[current]
                    place = (statement.file, statement.node.lineno if statement.node else 1)
                    self._failures[current] = Crash(lost.cause, frames=(place,))
                    self._skipped.add(current)
                continue
            self._failures = reply.failures | self._failures
            self._skipped |= {
                n for n, crash in reply.failures.items() if crash.error == "OutOfTime"
            }
            self._callables, self._alive = reply.callables, True

    def definition(self, name: str) -> Definition | None:
        if name not in self._definitions:
            self._definitions[name] = self.program.defining(name)
        return found[1] if (found := self._definitions[name]) else None

    def attempted(self, name: str) -> bool:
        if name in self._callables or name in self.program.work:
            return True
        return name not in self.program.main.stubs and self.load_failure(name) is not None

    def load_failure(self, name: str) -> Crash | None:
        """The first real error: a NameError is followed back to the statement that caused it."""
        failed = [
            (self._statements[number], crash)
            for number, crash in sorted(self._failures.items())
            if 0 <= number < len(self._statements)
        ]
        found = None
        for _ in failed:
            binders = [(s, crash) for s, crash in failed if name in s.binds]
            if not binders:
                break
            found = next((crash for s, crash in binders[::-1] if name in s.declares), binders[0][1])
            if found.error != "NameError" or found.missing == name:
                break
            name = found.missing
        return found

    def cell_of(self, file: str) -> int | None:
        origin = self.program.origins.get(file)
        return origin.cell if origin else None

    def source_line(self, location: Location) -> str:
        origin, line = self.program.origins.get(location[0]), location[1]
        lines = origin.text.split("\n") if origin else []
        return printable("".join(lines[line - 1 : line]).strip())

    def run_all(self, tasks: Sequence[Task]) -> list[list[Outcome]]:
        """Each task on its own cases, in one request."""
        return self._exchange([(wire.Run(task.name), len(task.cases)) for task in tasks])

    def run(
        self, task: Task, cases: Sequence[Case], patches: Sequence[Patch | None] = (None,)
    ) -> list[list[Outcome]]:
        if any(patches) and cases is not task.cases and self.stand_ins.trips > MAX_SEARCH_TRIPS:
            return [[Outcome(crash=Crash("OutOfTime"))] * len(cases)] * len(patches)
        inputs = None if cases is task.cases else [case.args for case in cases]
        sent = [patch and (patch[0], marshal.dumps(patch[1])) for patch in patches]
        return self._exchange([(wire.Run(task.name, inputs, patch), len(cases)) for patch in sent])

    def _exchange(self, runs: Sequence[tuple[wire.Run, int]]) -> list[list[Outcome]]:
        results: list[list[Outcome]] = []
        while pending := runs[len(results) :]:
            self._start()
            try:
                new = [
                    self._stand_in(n) for n in self.stand_ins.names if n not in self._standing_in
                ]
                self._standing_in.update(self.stand_ins.names)
                self.sandbox.send([*new, *(run for run, _ in pending)])
                for _, count in pending:
                    reply = self.stand_ins.next_reply()
                    if not isinstance(reply, wire.Ran) or len(reply.outcomes) != count:
                        raise self.sandbox.lose("Died")
                    results.append(reply.outcomes)
                    crash = reply.outcomes[0].crash
                    if crash and self._spoils_worker(crash):
                        break
            except WorkerLost as lost:
                self._alive = False
                results.append([Outcome(crash=Crash(lost.cause))] * runs[len(results)][1])
        return results

    def _stand_in(self, name: str) -> wire.StandIn:
        found = self.program.defining(name) if name in self.stand_ins.returning else None
        # `global x` makes x one of its variables, yet not a local one.
        keeps_state = found is not None and (
            "global " in found[0].text or bool(found[0].effects - {"np", *found[1].variables})
        )
        return wire.StandIn(name, self.stand_ins.arity(name), keeps_state)

    def _spoils_worker(self, crash: Crash) -> bool:
        """Code that ran out of memory may still hold it, and a callback may have been cut short."""
        cut_short = crash.error == "OutOfTime" and bool(self.stand_ins.names)
        if cut_short or crash.error in ("MemoryError", "OSError"):
            self.sandbox.stop()
            self._alive = False
        return not self._alive
