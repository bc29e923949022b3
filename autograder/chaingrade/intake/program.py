"""A submission's files as one program: the candidate with the work in it, and its helpers."""

import sys
import warnings
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import PurePosixPath
from typing import NamedTuple

from chaingrade.check.calling import OutOfTime
from chaingrade.check.catalog import say
from chaingrade.check.definition import Definition
from chaingrade.errors import Unreadable
from chaingrade.intake.cells import CodeCell, is_notebook, read_code
from chaingrade.intake.slicing import Slice
from chaingrade.intake.statements import Statement
from chaingrade.intake.submission import File
from chaingrade.intake.syntax import Written, parse
from chaingrade.worker.host import time_limit

PARSE_SECONDS = 10
MAX_CANDIDATES, MAX_TIED = 50, 3
# NumPy imports these on first use, which a confined worker may be unable to do.
NUMPY_PARTS = {"random", "fft", "polynomial", "testing", "ma", "char", "strings", "typing"}
# Importing one of these runs a program.
NOT_LIBRARIES = {"antigravity", "idlelib", "test", "turtledemo", "__main__"}


class HandOut:
    """What the grader knows of the files that students started from."""

    def __init__(self, exercises: Collection[str], own_cells: Iterable[str]) -> None:
        self.exercises = exercises
        self.own_cells = dict.fromkeys(text.strip() for text in own_cells)

    @cached_property
    def fallbacks(self) -> list[Statement]:
        """The functions, classes and imports of our own cells, should an answer lean on one."""
        pieces = (piece for text in self.own_cells for piece in parse(text))
        statements = [Statement(p, "<hand-out>") for p in pieces if not isinstance(p, Written)]
        return [s for s in statements if s.declares and s.declares == s.binds]


class Origin(NamedTuple):
    """The text behind a code object's file name."""

    file: str
    cell: int | None
    text: str


class Module:
    """One parsed file."""

    def __init__(self, file: File, hand_out: HandOut) -> None:
        self.file = file
        self.origins: dict[str, Origin] = {}
        self.statements: list[Statement] = []
        self.written: list[File] = []
        self.stubs: set[str] = set()
        for cell in read_code(file):
            if cell.text.strip() not in hand_out.own_cells:
                self._add(cell, hand_out.exercises)
        self.work = {n for s in self.statements for n in s.declares if n in hand_out.exercises}

    def _add(self, cell: CodeCell, exercises: Collection[str]) -> None:
        label = f"<{len(self.origins)} of {self.file.name!a}>"
        self.origins[label] = Origin(self.file.name, cell.number, cell.text)
        for piece in parse(cell.text):
            if isinstance(piece, Written):
                self.written.append(File(piece.name, piece.text.encode("utf-8", "replace"), True))
                continue
            statement = Statement(piece, label)
            # Leaving an untouched stub out keeps it from erasing an answer.
            stubs = {d.name for d in statement.definitions if not d.attempted}.intersection(
                exercises
            )
            self.stubs |= stubs
            if not stubs or stubs != statement.binds:
                self.statements.append(statement)


def _import_names(file: File, main: File) -> Iterator[str]:
    """The names that `main` may import `file` by: its stem, with any of the folders above it."""
    parts = PurePosixPath(file.name).with_suffix("").parts if file.name.strip("./") else ()
    parts = parts[:-1] if parts[-1:] == ("__init__",) else parts
    for start in range(len(parts)):
        if file is not main and parts[start] not in (*sys.stdlib_module_names, "numpy"):
            yield ".".join(parts[start:])


class Program:
    def __init__(self, main: Module, files: Sequence[File], hand_out: HandOut) -> None:
        self.main = main
        self.slice = Slice(hand_out.exercises, hand_out.fallbacks)
        self.modules = {"": main}
        self.slice.add(main.statements)
        # Of two files with one name, the nearer to the main file comes last and wins.
        folder = PurePosixPath(main.file.name).parent
        nearest = sorted(files, key=lambda file: PurePosixPath(file.name).parent == folder)
        helpers = {n: f for f in (*nearest, *main.written) for n in _import_names(f, main.file)}
        while wanted := [name for name in self._imports() if name in helpers]:
            for name in dict.fromkeys(wanted):
                try:
                    self.modules[name] = Module(helpers.pop(name), hand_out)
                except Unreadable:
                    continue  # the import then fails, and costs only what needs it
                self.slice.add(self.modules[name].statements)
        self.origins = {k: v for module in self.modules.values() for k, v in module.origins.items()}
        self.work = {name for module in self.modules.values() for name in module.work}
        self.keep = self.slice.keep()

    def _imports(self) -> list[str]:
        return sorted({name for statement in self.slice.chosen for name in statement.imports})

    def statements(self) -> dict[str, list[Statement]]:
        """What to run for each module, in order. "" is the submission itself."""
        chosen = self.slice.chosen
        fallbacks = [statement for statement in self.slice.fallbacks if statement in chosen]
        found = {n: [s for s in m.statements if s in chosen] for n, m in self.modules.items()}
        packages = {n[:at]: [] for n in found for at, c in enumerate(n) if c == "."}  # type: ignore[var-annotated]
        return {**packages, **found, "": fallbacks + found[""]}

    def library_imports(self) -> tuple[str, ...]:
        names = [*self._imports(), *(f"numpy.{part}" for part in NUMPY_PARTS & self.slice.needed)]
        return tuple(
            name
            for name in names
            if name.partition(".")[0] in sys.stdlib_module_names or name.startswith("numpy.")
            if NOT_LIBRARIES.isdisjoint(name.split("."))
        )

    def definition(self, name: str) -> Definition | None:
        for module in self.modules.values():
            for statement in reversed(module.statements):
                for definition in reversed(statement.definitions):
                    if definition.name == name and statement.code:
                        return definition
        return None


def _worth_parsing(files: Sequence[File], hand_out: HandOut) -> list[File]:
    """Notebooks first. Among many files, only those that name an exercise can hold an answer."""
    own = sorted((f for f in files if not f.shared), key=lambda f: (not is_notebook(f), f.name))
    if len(own) > MAX_CANDIDATES:
        names = [name.encode() for name in hand_out.exercises]
        own = [file for file in own if any(name in file.data for name in names)] or own[:1]
    if len(own) > MAX_CANDIDATES:
        raise Unreadable(say("too_many_candidates", limit=MAX_CANDIDATES))
    return own


def candidates(files: Sequence[File], hand_out: HandOut) -> tuple[list[Program], list[str]]:
    """The programs with the most work in them, and the names of all the files that could be one."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        programs, problems, seen = [], [], []
        for file in _worth_parsing(files, hand_out):
            if file.data in seen:
                continue
            seen.append(file.data)
            try:
                with time_limit(PARSE_SECONDS):
                    programs.append(Program(Module(file, hand_out), files, hand_out))
            except (OutOfTime, RecursionError):
                problems.append((file, Unreadable(say("too_slow_to_parse", file=file.name))))
                break
            except Unreadable as problem:
                problems.append((file, problem))
    most = max((len(program.work) for program in programs), default=0)
    if problems and not most:
        raise problems[0][1]  # the work may be in it, so a 0 would be a guess
    best = [program for program in programs if len(program.work) == most]
    # A helper that another candidate imports is part of that candidate.
    imported = {m.file.name for program in best for name, m in program.modules.items() if name}
    best = [program for program in best if program.main.file.name not in imported] or best
    best.sort(key=lambda program: not (most or program.main.stubs))
    names = [p.main.file.name for p in programs if p.main.work or p.main.stubs or p in best[:1]]
    names = [name for name in names if name not in imported] + [f.name for f, _ in problems]
    return best[: MAX_TIED if most else 1], names
