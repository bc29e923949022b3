"""The judge's end: starts a fork server, and talks to one worker at a time."""

import os
import pickle
import signal
import socket
import struct
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from chaingrade.worker import wire
from chaingrade.worker.confinement import Plan
from chaingrade.worker.limits import MIB, Limits
from chaingrade.worker.readable import landlock_rules
from chaingrade.worker.server import FORK, INPUTS, STOP

START = (
    "import sys; sys.path += sys.argv[2:]; fd = int(sys.argv[1]); del sys.argv[1:]; "
    "from chaingrade.worker.server import serve; serve(fd)"
)
ENVIRONMENT = {
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    **dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"), "1"),
}
# Without these, Python or NumPy may not start on this machine. Nothing else is passed on.
PASSED_ON = ("LD_LIBRARY_PATH", "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")
TICK_SECONDS = 0.05
BLOCK = 4096  # even an empty file takes room
ENDINGS = {signal.SIGPROF: "OutOfTime", signal.SIGXCPU: "OutOfTime"}


class SandboxError(OSError):
    """The grader's fault or the machine's, and never the student's."""


class WorkerLost(Exception):
    """The worker ended, or broke a limit. `cause` is the name of a Crash."""

    def __init__(self, cause: str) -> None:
        self.cause = cause


def _dumps(value: Any) -> bytes:
    return wire.frame(pickle.dumps(value, pickle.HIGHEST_PROTOCOL))


class Sandbox:
    def __init__(self, plan: Plan, limits: Limits) -> None:
        """Returns at once. The server starts while the caller goes on."""
        self.limits = limits
        self.scratch = tempfile.mkdtemp(prefix="chaingrade-")
        self._worker: socket.socket | None = None
        self._buffer = bytearray()
        self._control, theirs = socket.socketpair()
        passed = {name: os.environ[name] for name in PASSED_ON if name in os.environ}
        # Under an editable install, our own folder may be found through a hook and not sys.path.
        paths = [
            os.path.dirname(os.path.dirname(os.path.dirname(__file__))),
            *filter(None, sys.path),
        ]
        rulesets = landlock_rules(plan, self.scratch)
        with theirs:
            self._server = subprocess.Popen(
                [sys.executable, "-S", "-P", "-c", START, str(theirs.fileno()), *paths],
                env=ENVIRONMENT | passed,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                pass_fds=[theirs.fileno(), *rulesets],
                start_new_session=True,  # Ctrl-C reaches the grader, which then lets it go
            )
        for ruleset in rulesets:
            os.close(ruleset)
        self._tell_server(_dumps((plan, limits, self.scratch, rulesets)))

    def close(self) -> None:
        if self._worker:
            self._worker.close()
        with suppress(OSError):
            self._control.shutdown(socket.SHUT_RDWR)
        self._control.close()
        self._server.wait()

    def _tell_server(self, data: bytes, *fds: int) -> None:
        try:
            if fds:
                socket.send_fds(self._control, [data], fds)
            else:
                self._control.sendall(data)
        except OSError as error:
            raise SandboxError(f"the fork server is gone: {error}") from None

    def set_inputs(self, inputs: Mapping[str, tuple[str, str | None, list[Any]]]) -> None:
        """For each exercise: its harness, the harness's `call`, and each case's arguments."""
        self._tell_server(INPUTS + _dumps(inputs))

    def start(self, load: wire.Load) -> None:
        self.stop()
        self._worker, theirs = socket.socketpair()
        waits = {socket.SO_RCVTIMEO: TICK_SECONDS, socket.SO_SNDTIMEO: self.limits.wall_seconds}
        for option, seconds in waits.items():
            timeval = struct.pack("ll", int(seconds), int(seconds % 1 * 1e6))
            self._worker.setsockopt(socket.SOL_SOCKET, option, timeval)
        with theirs:
            self._tell_server(FORK, theirs.fileno())
        try:
            self.send(load)
            reply = self.receive(patience=10)
        except WorkerLost as lost:
            raise SandboxError(f"a worker did not start ({lost.cause})") from None
        if not isinstance(reply, wire.Confined) or reply.error:
            raise SandboxError(f"a worker could not be confined: {reply}")

    def stop(self) -> int:
        """End the worker if there is one, and return the signal that ended it."""
        if self._worker is None:
            return 0
        worker, self._worker, self._buffer = self._worker, None, bytearray()
        with worker:
            self._tell_server(STOP)
            status = self._control.recv(wire.LENGTH.size, socket.MSG_WAITALL)
        if not status:
            raise SandboxError("the fork server is gone")
        return wire.LENGTH.unpack(status)[0]

    def lose(self, cause: str | None = None) -> WorkerLost:
        ending = self.stop()
        return WorkerLost(cause or ENDINGS.get(ending, "Died"))  # type: ignore[call-overload]

    def send(self, request: Any) -> None:
        self.send_pickled(pickle.dumps(request, pickle.HIGHEST_PROTOCOL))

    def send_pickled(self, request: bytes) -> None:
        if self._worker is None:
            raise WorkerLost("Died")
        try:
            self._worker.sendall(wire.frame(request))
        except OSError:
            raise self.lose() from None

    def receive(self, patience: float = 1) -> wire.Reply:
        deadline = time.monotonic() + self.limits.wall_seconds * patience
        header = wire.LENGTH.size
        self._fill(header, deadline)
        (size,) = wire.LENGTH.unpack_from(self._buffer)
        if size > self.limits.output * MIB:
            raise self.lose("TooMuchOutput")
        self._fill(header + size, deadline)
        payload = bytes(self._buffer[header : header + size])
        del self._buffer[: header + size]
        try:
            return wire.decode(payload)
        except wire.Garbled:
            raise self.lose("Died") from None

    def _fill(self, size: int, deadline: float) -> None:
        while len(self._buffer) < size:
            if self._worker is None:
                raise WorkerLost("Died")
            try:
                data = self._worker.recv(65536)
            except BlockingIOError:
                self.check_disk()
            except OSError:
                raise self.lose() from None
            else:
                if not data:
                    raise self.lose()
                self._buffer += data
            if len(self._buffer) < size and time.monotonic() > deadline:
                raise self.lose("OutOfTime")

    def check_disk(self) -> None:
        """The kernel caps each file. Only counting caps them together."""
        used = 0
        for entry in os.scandir(self.scratch):
            with suppress(FileNotFoundError):
                used += entry.stat(follow_symlinks=False).st_size + BLOCK
        if used > self.limits.disk * MIB:
            raise self.lose("TooMuchDisk")
