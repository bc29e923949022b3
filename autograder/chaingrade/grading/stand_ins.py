"""Answers a worker's callbacks with the reference, for carried credit.

This is the one place where expected values reach a worker. It opens only after every direct score
is final, and that worker is then thrown away.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np

from chaingrade.assignment.draw import parameters_of
from chaingrade.check.calling import OutOfTime
from chaingrade.worker import wire
from chaingrade.worker.crossing import Proxy, dumps_with_handles, unpack
from chaingrade.worker.host import memory_limit, time_limit
from chaingrade.worker.sandbox import Sandbox, WorkerLost

MAX_CALLBACKS = 20_000  # for one reply
MAX_DEPTH = 8


class StandIns:
    def __init__(self, references: Mapping[str, Any], sandbox: Sandbox) -> None:
        self._references, self._sandbox = references, sandbox
        self.names: list[str] = []
        self.returning: set[str] = set()  # wrong functions that at least come back
        self.called: set[str] = set()
        self.trips = 0  # to the worker and back
        self._proxies: dict[int, Proxy] = {}
        self._depth = self._budget = 0

    def arity(self, name: str) -> int:
        return len(parameters_of(self._references[name]))

    def next_reply(self) -> wire.Reply:
        """The worker's next reply, once the callbacks that come before it are answered."""
        reply = self._sandbox.receive()
        if not isinstance(reply, wire.Callback):
            return reply
        limits, self._budget = self._sandbox.limits, MAX_CALLBACKS
        try:
            # The reference now runs on arguments that the student chose.
            with time_limit(limits.seconds * 2), memory_limit(limits.memory):
                return self._settle(reply)
        except OutOfTime:
            raise self._sandbox.lose("OutOfTime") from None

    def _settle(self, reply: wire.Reply) -> wire.Reply:
        while isinstance(reply, wire.Callback):
            self._budget -= 1
            if reply.name not in self.names or self._budget < 0 or self._depth > MAX_DEPTH:
                raise self._sandbox.lose("Died")
            self.called.add(reply.name)
            self._sandbox.send_pickled(self._answer(reply))
            reply = self._sandbox.receive()
        return reply

    def _answer(self, callback: wire.Callback) -> bytes:
        if not self._depth:
            self._proxies.clear()  # the student's code has run since their attributes were read
        self._depth += 1
        self.trips += 1
        try:
            args, keywords = unpack(callback.args, self._proxy)
            with np.errstate(all="ignore"):
                value = self._references[callback.name](*args, **keywords)
            return dumps_with_handles(wire.Answer(value))
        except WorkerLost:
            raise
        except Exception:  # its text could quote the solution, so only the fact crosses
            return dumps_with_handles(wire.Answer(None, failed=True))
        finally:
            self._depth -= 1

    def _proxy(self, handle: int) -> Proxy:
        return self._proxies.setdefault(handle, Proxy(handle, self._touch))

    def _touch(self, handle: int, action: str, args: Any) -> Any:
        self.trips += 1
        self._sandbox.send_pickled(dumps_with_handles(wire.Touch(handle, action, args)))
        reply = self._settle(self._sandbox.receive())
        if not isinstance(reply, wire.Touched):
            raise self._sandbox.lose("Died")
        if reply.failed:
            raise AttributeError(action)
        return unpack(reply.value, self._proxy)
