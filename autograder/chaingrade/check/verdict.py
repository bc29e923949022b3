"""What the judge is given, and what it says."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from .calling import Crash, Outcome, Patch
from .catalog import Message
from .definition import Definition
from .formula import Frame
from .key import Case, Task

Location = Frame


class Student(Protocol):
    """Something that calls a student's functions: in this process, or in a confined worker."""

    def definition(self, name: str) -> Definition | None:
        """The text of one of the student's top-level functions."""

    def attempted(self, name: str) -> bool: ...

    def load_failure(self, name: str) -> Crash | None:
        """Why `name` is not defined, if a statement that should have defined it failed."""

    def source_line(self, location: Location) -> str: ...

    def cell_of(self, file: str) -> int | None:
        """The cell's position in the notebook, where that is known."""

    def run(
        self, task: Task, cases: Sequence[Case], patches: Sequence[Patch | None] = (None,)
    ) -> list[list[Outcome]]:
        """For each patch, one outcome for each case."""


class Finding(NamedTuple):
    kind: str | None
    messages: Sequence[Message]
    location: Location | None = None
    example: str = ""


class Verdict(NamedTuple):
    status: str
    credit: float  # the share of the exercise's points
    finding: Finding = Finding(None, ())
    wrong: Sequence[str] = ()  # the outputs that are not right
