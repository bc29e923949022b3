"""The life of one worker: confine itself, load the student's code, and answer requests."""

import inspect
import marshal
import os
import pickle
from collections.abc import Callable, Mapping
from contextlib import suppress
from types import FunctionType
from typing import Any, NamedTuple

from chaingrade.check.calling import ArgumentsRefused, Namespaces, fresh
from chaingrade.worker import wire
from chaingrade.worker.confinement import Confinement
from chaingrade.worker.crossing import Handles
from chaingrade.worker.limits import Limits, WorkerTimer, restrict
from chaingrade.worker.loader import Loader


class Inputs(NamedTuple):
    """What a worker knows of an exercise."""

    harness: Callable[..., Any] | None
    cases: list[Any]


def _forward(*args: Any, _to: Any = None, **keywords: Any) -> Any:
    return _to(args, keywords)


FORWARD = _forward.__code__.replace(co_filename="<stand-in>")
ACTIONS: Mapping[str, Callable[..., Any]] = {
    "call": lambda target, *args: target(*args),
    "vars": lambda target: getattr(target, "__dict__", {}),
    "get": getattr,
    "set": setattr,
}


def _copy(function: FunctionType) -> FunctionType:
    copy = FunctionType(function.__code__, function.__globals__, None, function.__defaults__)
    copy.__kwdefaults__ = function.__kwdefaults__
    return copy


def _by_position(function: Any, args: tuple, keywords: dict[str, Any]) -> tuple:
    given = inspect.signature(function).bind(*args, **keywords).arguments
    return tuple(given.values())


def read_frame(fd: int) -> bytes:
    """The next request, or nothing when the judge has gone."""
    header = os.read(fd, wire.LENGTH.size)
    remaining, pieces = wire.LENGTH.unpack(header)[0] if header else 0, []
    while remaining and (piece := os.read(fd, remaining)):
        pieces.append(piece)
        remaining -= len(piece)
    return b"".join(pieces)


class Session:
    def __init__(self, fd: int, inputs: Mapping[str, Inputs], limits: Limits) -> None:
        self.fd, self.inputs, self.limits = fd, inputs, limits
        self.handles = Handles()
        self._answers: dict[bytes, bytes] = {}

    def send(self, reply: wire.Reply) -> None:
        self._write(wire.encode(reply))

    def _write(self, payload: bytes) -> None:
        data = wire.frame(payload)
        while data:
            data = data[os.write(self.fd, data) :]

    def serve(self, confinement: Confinement, mapped: int | None) -> None:
        load: wire.Load = pickle.loads(read_frame(self.fd))
        try:
            restrict(self.limits, mapped, len(self.inputs))
            confinement.enter(load.imports)
        except Exception as error:
            return self.send(wire.Confined(str(error) or repr(error)))
        self.send(wire.Confined(""))

        loader = Loader(load, self.limits.seconds, lambda id: self.send(wire.Loading(id)))
        loader.run()
        self.code = Namespaces(loader.namespaces, WorkerTimer, self.limits.seconds)
        defined = [name for name in load.exercises if self.code.find(name)]
        self.send(wire.Loaded(defined, loader.failures))
        while requests := read_frame(self.fd):
            for request in pickle.loads(requests):
                if isinstance(request, wire.StandIn):
                    self._stand_in(request, loader.namespaces)
                else:
                    self._run(request)

    def _run(self, run: wire.Run) -> None:
        harness, cases = self.inputs[run.exercise]
        patch = run.patch and (run.patch[0], marshal.loads(run.patch[1]))
        self.send(wire.Ran(self.code.run(run.exercise, harness, run.cases or cases, patch)))

    def _stand_in(self, request: wire.StandIn, namespaces: list[dict[str, Any]]) -> None:
        original = self.code.find(request.name)
        # Swapping the code object also reaches a reference kept in a list or a default argument.
        swappable = type(original) is FunctionType and not original.__closure__
        function = original if swappable else FunctionType(FORWARD, {})
        theirs = _copy(original) if swappable else original

        def forward(args: tuple, keywords: dict[str, Any]) -> Any:
            if request.still_runs:
                with suppress(Exception):
                    theirs(*fresh(args, []), **fresh(keywords, []))
            if keywords and theirs:  # they go by the student's own names for the parameters
                args, keywords = _by_position(theirs, args, keywords), {}
            return self._call_back(request.name, (args[: request.arity], keywords))

        function.__code__, function.__kwdefaults__ = FORWARD, {"_to": forward}
        for namespace in namespaces:
            namespace[request.name] = function

    def _call_back(self, name: str, call: Any) -> Any:
        # The search for an edit asks the same questions again and again.
        handles = self.handles.given
        question = wire.encode(wire.Callback(name, self.handles.pack(call)))
        repeatable = handles == self.handles.given
        if repeatable and question in self._answers:
            answer = self.handles.loads(self._answers[question])
        else:
            self._write(question)
            self._answers[question], answer = self._await_answer()
        if answer.failed:
            raise ArgumentsRefused(name=name)
        return answer.value

    def _await_answer(self) -> tuple[bytes, wire.Answer]:
        while isinstance(request := self.handles.loads(data := read_frame(self.fd)), wire.Touch):
            try:
                value = ACTIONS[request.action](self.handles.objects[request.handle], *request.args)
                reply = wire.Touched(self.handles.pack(value), False)
            except Exception:
                reply = wire.Touched(None, True)
            self.send(reply)
        return data, request
