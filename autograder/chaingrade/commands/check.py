import re
import sys
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

from chaingrade.assignment.keys import PUBLIC
from chaingrade.assignment.source import Assignment, built_in_names, load_assignment
from chaingrade.check import terminal
from chaingrade.check.checker import Checker
from chaingrade.commands.settings import settings_from
from chaingrade.errors import Unreadable, UserError
from chaingrade.grading.grader import Grader
from chaingrade.intake.program import candidates
from chaingrade.intake.submission import File, Location, Submission
from chaingrade.intake.unpack import read_files


def _files(path: Path) -> list[File]:
    """The file, with the scripts beside it that it may import."""
    if not path.exists():
        raise UserError(f"no such file: {path}")
    own = read_files(Submission(path.stem, path.name, (Location(path),)))
    named = {word.decode() for file in own for word in re.findall(rb"[A-Za-z_]\w*", file.data)}
    helpers = [
        File(sibling.name, sibling.read_bytes(), shared=True)
        for sibling in path.parent.glob("*.py")
        if sibling.stem in named and sibling != path and not sibling.stem.endswith("_kit")
    ]
    return own + helpers


def _recognise(files: Sequence[File]) -> Assignment:
    """The built-in assignment with the most functions in the files. A file's name breaks a tie."""
    own = [file for file in files if not file.shared]
    defined = {name.decode() for file in own for name in re.findall(rb"def\s+(\w+)", file.data)}
    assignments = [load_assignment(name) for name in built_in_names()]
    fits = {
        each.name: (len(defined & each.exercises.keys()), any(each.name in f.name for f in own))
        for each in assignments
    }
    best = [each for each in assignments if fits[each.name] == max(fits.values())]
    if len(best) > 1:
        raise UserError("cannot tell which assignment this file answers; give --assignment")
    return best[0]


def run(options: Namespace) -> int:
    settings = settings_from(options, workers=1)
    try:
        files = _files(options.file)
        chosen = options.assignment
        with Grader(load_assignment(chosen) if chosen else _recognise(files), settings) as grader:
            return _watch(options, grader) if options.watch else _check(options, grader, files)
    except Unreadable as problem:
        raise UserError(problem.text(options.lang)) from None


def _watch(options: Namespace, grader: Grader) -> int:
    once = [word for word in options.argv if not word.startswith("--w")]
    command = [sys.executable, "-m", "chaingrade", *once]
    return terminal.watch(str(options.file), command, grader.texts)


def _check(options: Namespace, grader: Grader, files: Sequence[File]) -> int:
    [program, *_], _ = candidates(files, grader.hand_out)
    with grader.student(program, PUBLIC) as student:
        name = options.exercise
        if name and (problem := terminal.unknown(student.key, name, grader.texts)):
            raise UserError(problem)
        return terminal.report(Checker(student.key, student), name, grader.texts)
