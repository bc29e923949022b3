"""Warms the fork server. Python and NumPy fill caches on first use, and whatever the server has
not filled, every worker must fill again on pages that it first has to copy."""

import marshal
import pickle
import sys
from typing import Any

import numpy as np

from chaingrade.check.calling import Namespaces
from chaingrade.worker import wire
from chaingrade.worker.limits import Limits, WorkerTimer
from chaingrade.worker.loader import Loader

ROUNDS = 12


def _assorted_operations(a: np.ndarray) -> Any:
    mask = (a > 0).astype(float) * (a >= 0) + np.where(a < 0, 0.0, 1) - np.maximum(0, a) ** 2 / 2
    square = np.dot(a, a) @ a.T + np.einsum("ij->ji", a) + np.exp(-np.abs(a)) + np.zeros_like(a)
    return mask.sum(axis=0, keepdims=True), [np.mean(square), float(np.sum(a[0] * a[:, 1]))]


def rehearse() -> None:
    statement = wire.Statement(0, marshal.dumps(compile("import numpy", "", "exec")), ("",), False)
    request = pickle.dumps([wire.Load({"": [statement]}, frozenset(), (), ()), wire.Run("")])
    code = Namespaces([{"": _assorted_operations}], WorkerTimer, Limits().seconds)
    for _ in range(ROUNDS):
        loader = Loader(pickle.loads(request)[0], code.seconds, print)
        loader.run()
        sys.meta_path.remove(loader)
        wire.encode(wire.Ran(code.run("", None, [[np.ones((3, 3))]] * 2)))
