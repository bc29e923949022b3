"""What an author writes in `exercises.py`. docs/authoring.md is the reference."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

# Called with its arguments filled in by name: sizes, drawn values, `rng`, lesson functions.
ByName = Callable[..., Any]
# A fixed size, or the sizes to choose from.
Sizes = Mapping[str, int | Sequence[int]]


@dataclass(frozen=True)
class Family:
    """A kind of input. Credit goes by whole families, never by counting cases."""

    name: str
    _: KW_ONLY
    about: str = ""
    sizes: Sizes = field(default_factory=dict)
    draw: ByName | None = None
    valid: ByName | None = None
    omit: Sequence[str] = ()
    cases: int = 2
    general: bool = False
    kind: str | None = None
    differences: bool = True
    rtol: float | None = None
    atol: float | None = None


@dataclass(frozen=True)
class Mistake:
    """A known wrong answer, written as a change to the solution."""

    name: str
    kind: str
    says: str
    _: KW_ONLY
    edit: Mapping[str, str] = field(default_factory=dict)
    body: str | None = None


@dataclass(frozen=True)
class Exercise:
    """How to grade the lesson's function of the same name."""

    name: str
    _: KW_ONLY
    points: float = 1
    shapes: Mapping[str, str] = field(default_factory=dict)
    sizes: Sizes = field(default_factory=dict)
    draw: ByName | None = None
    derive: ByName | None = None
    valid: ByName | None = None
    families: Sequence[Family] = ()
    returns: Sequence[str] | Mapping[str, str] = ()
    order: Sequence[str] = ()
    forward: ByName | None = None
    upstream: str | None = None
    rtol: float = 1e-6
    atol: float = 1e-9
    one_by_one: bool = False
    call: str | None = None
    view: str | None = None
    hints: Sequence[str] = ()
    mistakes: Sequence[Mistake] = ()
    equivalent: Mapping[str, str] = field(default_factory=dict)
