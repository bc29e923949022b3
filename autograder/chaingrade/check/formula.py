"""Functions as data, for exercises that take a function."""

from collections.abc import Callable, Mapping
from functools import cache, wraps
from types import CodeType
from typing import Any

import numpy as np


class Formula:
    """The text of a lambda and the constants that it uses. `limit` caps the calls to it."""

    def __init__(self, text: str, constants: Mapping[str, Any], limit: int | None) -> None:
        self.text, self.constants, self.limit = text, constants, limit

    def function(self, overused: list[str]) -> Callable[..., Any]:
        """A fresh callable, which reports to `overused` when it goes past the limit."""
        plain = eval(_compiled(self.text), {"np": np, **self.constants})
        plain.formula = self  # shows whether a list of functions was reordered
        if self.limit is None:
            return plain
        remaining = self.limit

        def counted(*args: Any) -> Any:
            nonlocal remaining
            remaining -= 1
            if remaining == -1:
                overused.append(self.text)
            return plain(*args)

        return wraps(plain)(counted)


@cache
def _compiled(text: str) -> CodeType:
    return compile(text, "<formula>", "eval")


def formula(text: str, /, limit: int | None = None, **constants: Any) -> Formula:
    return Formula(text, constants, limit)
