"""Shuts a worker in. docs/security.md says what each way promises."""

import ctypes
import os
import signal
from collections.abc import Iterable, Iterator
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

LANDLOCK, USER, NONE = "landlock+seccomp", "user+seccomp", "none"
PR_SET_PDEATHSIG, PR_SET_SECCOMP, PR_SET_NO_NEW_PRIVS = 1, 22, 38
SECCOMP_MODE_FILTER = 2
NOBODY = 65534
STANDARD_LIBRARY = Path(os.__file__).parent
# Without Landlock no file can be read later, so what libraries import on first use is imported now.
IMPORTED_ON_FIRST_USE = """
numpy.ma numpy.rec numpy.linalg heapq weakref linecache queue concurrent.futures.thread
encodings.ascii encodings.latin_1 encodings.cp949
"""


class Plan(NamedTuple):
    """A way of confining, with its compiled seccomp filters."""

    name: str = NONE
    syscalls: bytes = b""
    no_files: bytes = b""


class _Filter(ctypes.Structure):
    _fields_ = [("instructions", ctypes.c_ushort), ("program", ctypes.c_char_p)]


def _readable() -> Iterator[Path]:
    """The standard library and NumPy. Their neighbours may include the solutions."""
    yield from (p for p in STANDARD_LIBRARY.iterdir() if not p.name.endswith("-packages"))
    numpy = Path(np.__file__).parent
    yield from (
        p for p in (numpy, numpy.with_name("numpy.libs"), Path("/dev/urandom")) if p.exists()
    )


def _landlock_rules(scratch: str) -> Any:
    from landlockpy import AccessFS, Ruleset

    rules = Ruleset()
    for path in filter(Path.exists, _readable()):
        rules.allow_path(path, AccessFS.READ_FILE | (AccessFS.READ_DIR if path.is_dir() else 0))
    use = AccessFS.READ_FILE | AccessFS.WRITE_FILE | AccessFS.TRUNCATE
    rules.allow_path(os.devnull, use)
    rules.allow_path(scratch, use | AccessFS.READ_DIR | AccessFS.MAKE_REG | AccessFS.REMOVE_FILE)
    return rules


def import_ahead(modules: Iterable[str]) -> None:
    for name in modules:
        with suppress(Exception):  # the student's own import will report it
            import_module(name)


class Confinement:
    """Prepared once in the fork server, and entered by each worker."""

    def __init__(self, plan: Plan, scratch: str) -> None:
        self.plan, self.scratch = plan, scratch
        if plan.name != NONE:
            self._prctl = ctypes.CDLL(None, use_errno=True).prctl
            self._prctl.argtypes = [ctypes.c_int, *[ctypes.c_ulong] * 4]
        if plan.name == LANDLOCK:
            self._rules = _landlock_rules(scratch)
        if plan.name == USER:
            os.chown(scratch, NOBODY, NOBODY)
            import_ahead(IMPORTED_ON_FIRST_USE.split())

    def _control(self, option: int, value: int, address: int = 0) -> None:
        if self._prctl(option, value, address, 0, 0):
            raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()), "prctl")

    def _load(self, program: bytes) -> None:
        header = _Filter(len(program) // 8, program)
        self._control(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, ctypes.addressof(header))

    def enter(self, imports: Iterable[str] = ()) -> None:
        """`imports` are library modules. They load while their system libraries can be read."""
        if self.plan.name == NONE:
            return
        self._control(PR_SET_PDEATHSIG, signal.SIGKILL)
        self._control(PR_SET_NO_NEW_PRIVS, 1)
        self._load(self.plan.syscalls)
        import_ahead(imports)
        if self.plan.name == LANDLOCK:
            self._rules.restrict()
            self._rules.close()
            return
        # An installed package is readable by every user, so changing the user is not enough.
        try:
            os.chroot(self.scratch)
            os.chdir("/")
        except PermissionError:
            self._load(self.plan.no_files)
        os.setgroups([])
        os.setresgid(NOBODY, NOBODY, NOBODY)
        os.setresuid(NOBODY, NOBODY, NOBODY)
