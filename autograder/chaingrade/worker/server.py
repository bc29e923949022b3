"""The fork server: a fresh interpreter that never holds an answer or a submission.

A worker inherits its memory, so it gets only the exercises' inputs, and the judge hands each
submission to the worker itself.
"""

import gc
import os
import pickle
import signal
import socket
import sys
import time
import warnings
from contextlib import suppress

import numpy as np

from chaingrade.check.key import harness_function
from chaingrade.worker import wire
from chaingrade.worker.confinement import STANDARD_LIBRARY, Confinement, import_ahead
from chaingrade.worker.limits import address_space, handle_timer
from chaingrade.worker.older_numpy import restore_names
from chaingrade.worker.rehearsal import rehearse
from chaingrade.worker.session import Inputs, Session, read_frame

INPUTS, FORK, STOP = b"i", b"f", b"s"
OFTEN_IMPORTED = ("math", "functools", "itertools", "operator", "collections", "copy", "typing")


def _prepare_interpreter() -> None:
    import_ahead(OFTEN_IMPORTED)
    # NumPy is loaded. No other package can be imported from here on, confined or not.
    sys.path[:] = [
        path for path in sys.path if path.startswith(STANDARD_LIBRARY) and "-packages" not in path
    ]
    sys.dont_write_bytecode = True
    warnings.simplefilter("ignore")
    np.seterr(all="ignore")
    time.sleep = lambda seconds: None  # waiting would only hold up the batch
    restore_names()
    handle_timer()
    null = os.open(os.devnull, os.O_RDWR)
    for fd in (0, 1, 2):
        os.dup2(null, fd)
    os.close(null)
    sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]


def _empty(scratch: str) -> None:
    for name in os.listdir(scratch):
        try:
            os.unlink(os.path.join(scratch, name))
        except OSError:  # only unconfined code can make a folder
            import shutil

            shutil.rmtree(os.path.join(scratch, name), ignore_errors=True)


def serve(fd: int) -> None:
    control = socket.socket(fileno=fd)
    plan, limits, scratch, rulesets = pickle.loads(read_frame(fd))
    try:
        confinement = Confinement(plan, scratch, rulesets)
        _prepare_interpreter()
        os.chdir(scratch)
        inputs: dict[str, Inputs] = {}
        mapped = None
        while True:
            command, fds, *_ = socket.recv_fds(control, 1, 1)
            if command == INPUTS:
                inputs = {
                    name: Inputs(harness_function(source, call), cases)
                    for name, (source, call, cases) in pickle.loads(read_frame(fd)).items()
                }
                rehearse()
                gc.collect()
                gc.freeze()  # a collection in a worker would copy every page that it visits
                mapped = address_space()
            elif command == FORK:
                if (pid := os.fork()) == 0:
                    try:
                        os.close(fd)
                        Session(fds[0], inputs, limits).serve(confinement, mapped)
                    finally:
                        os._exit(0)
                os.close(fds[0])
                _supervise(control, pid, scratch)
            else:
                return
    except ConnectionError:
        pass  # the grader was killed
    finally:
        _empty(scratch)
        os.rmdir(scratch)


def _supervise(control: socket.socket, pid: int, scratch: str) -> None:
    """End the worker when the judge says so or goes away, and report the signal that ended it."""
    with suppress(ConnectionError):
        control.recv(1)
    with suppress(ProcessLookupError):
        os.kill(pid, signal.SIGKILL)
    status = os.waitpid(pid, 0)[1]
    _empty(scratch)
    control.sendall(wire.LENGTH.pack(os.WTERMSIG(status) if os.WIFSIGNALED(status) else 0))
