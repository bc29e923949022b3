"""Values that cross in a callback. Data is copied; any other object stays in the worker, and the
judge holds a handle to it."""

import io
import pickle
from collections.abc import Callable
from typing import Any

import numpy as np

from chaingrade.check.calling import plain

CONTAINERS = {"list": list, "tuple": tuple, "dict": dict}


class Handles:
    """The worker's side."""

    def __init__(self) -> None:
        self.objects: dict[int, Any] = {}
        self.given = 0

    def pack(self, value: Any) -> Any:
        if isinstance(value, np.ndarray) and value.dtype == bool:
            return np.asarray(value)
        if value is None or isinstance(value, (np.ndarray, np.generic, int, float, str)):
            return plain(value)
        for tag, kind in CONTAINERS.items():
            if isinstance(value, kind):
                items: Any = value.items() if isinstance(value, dict) else value
                return [tag, [self.pack(item) for item in items]]
        self.objects[id(value)] = value
        self.given += 1
        return ["handle", id(value)]

    def loads(self, request: bytes) -> Any:
        unpickler = _Unpickler(io.BytesIO(request))
        unpickler.objects = self.objects
        return unpickler.load()


class _Unpickler(pickle.Unpickler):
    objects: dict[int, Any]

    def persistent_load(self, handle: int) -> Any:
        return self.objects[handle]


class Proxy:
    """The judge's side of a handle. The worker can do nothing to the judge's objects in return."""

    def __init__(self, handle: int, touch: Callable[[int, str, Any], Any]) -> None:
        vars(self).update(_handle=handle, _touch=touch, _attributes=None)

    def __call__(self, *args: Any) -> Any:
        return self._touch(self._handle, "call", args)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):  # NumPy would take __array_interface__ for a memory address
            raise AttributeError(name)
        if self._attributes is None:  # all in one trip
            vars(self)["_attributes"] = self._touch(self._handle, "vars", ())
        if name in self._attributes:
            return self._attributes[name]
        return self._touch(self._handle, "get", (name,))

    def __setattr__(self, name: str, value: Any) -> None:
        self._touch(self._handle, "set", (name, value))
        if self._attributes is not None:
            self._attributes[name] = value


def unpack(value: Any, proxy: Callable[[int], Proxy]) -> Any:
    if isinstance(value, np.ndarray):
        return value.copy()
    if not isinstance(value, list):
        return value
    tag, content = value
    if tag == "handle":
        return proxy(int(content))
    return CONTAINERS[tag]([unpack(item, proxy) for item in content])


class _Pickler(pickle.Pickler):
    def persistent_id(self, value: Any) -> int | None:
        return value._handle if type(value) is Proxy else None

    def reducer_override(self, value: Any) -> Any:
        if type(value) is np.ndarray and not value.dtype.hasobject:  # NumPy's own way is slow
            return np.ndarray, (value.shape, value.dtype.str, bytearray(value.tobytes()))
        return NotImplemented


def dumps_with_handles(value: Any) -> bytes:
    buffer = io.BytesIO()
    _Pickler(buffer, pickle.HIGHEST_PROTOCOL).dump(value)
    return buffer.getvalue()
