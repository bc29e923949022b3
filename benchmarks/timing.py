"""Runs a command on a set number of cores, and measures it with everything that it starts."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

CHAINGRADE = Path(sys.executable).with_name("chaingrade")
THREADS = dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"), "1")


class Cost(NamedTuple):
    wall: float
    cpu: float
    megabytes: float = 0


def _resident(pid: int) -> float:
    """Megabytes held by a process and its descendants, with shared pages counted once."""
    with suppress(OSError, IndexError):
        own = Path(f"/proc/{pid}/smaps_rollup").read_text().split("Pss:")[1].split()[0]
        children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
        return int(own) / 1024 + sum(_resident(int(child)) for child in children)
    return 0


def run(
    command: Sequence[object],
    cores: int = 1,
    cwd: Path | None = None,
    memory: bool = False,
    may_fail: bool = False,
) -> Cost:
    allowed = sorted(os.sched_getaffinity(0))[:cores]
    path = f"{Path(str(command[0])).parent}{os.pathsep}{os.environ['PATH']}"
    with tempfile.TemporaryFile() as log:
        start, peak = time.perf_counter(), 0.0
        process = subprocess.Popen(
            list(map(str, command)),
            cwd=cwd,
            env={**os.environ, **THREADS, "PATH": path},
            stdout=log,
            stderr=log,
            preexec_fn=lambda: os.sched_setaffinity(0, allowed),
        )
        while not (ended := os.wait4(process.pid, os.WNOHANG if memory else 0))[0]:
            peak = max(peak, _resident(process.pid))
            time.sleep(min(0.25, (time.perf_counter() - start) / 20))
        wall, process.returncode = time.perf_counter() - start, ended[1]
        if process.returncode and not may_fail:
            log.seek(0)
            raise RuntimeError(f"{command} failed:\n{log.read().decode()[-3000:]}")
    return Cost(wall, ended[2].ru_utime + ended[2].ru_stime, peak)


def best(command: Sequence[object], repeats: int = 15, **options: Any) -> float:
    """The shortest wall time of a quick command."""
    return min(run(command, **options).wall for _ in range(repeats))
