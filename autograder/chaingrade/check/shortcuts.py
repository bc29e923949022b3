"""Answers that get round the exercise: finite differences, fixed numbers and global variables.

Each is named only for a function whose values are already wrong.
"""

import ast
from collections.abc import Sequence

import numpy as np

from .catalog import say
from .compare import Trial
from .definition import Definition
from .formula import Formula
from .key import Key, Task
from .relations import samples_of
from .verdict import Finding, Location, Student

# A formula is good to about 1e-15. Finite differences land between these.
NOISE, COARSE = 1e-13, 5e-2


def finite_differences(
    task: Task, trials: Sequence[Trial], output: int, code: Sequence[Definition]
) -> Finding | None:
    """A difference quotient in the code, and values that are nearly but not quite right."""
    samples = samples_of([trial for trial in trials if trial.case.general], output)
    # An exercise that is handed a function may be asking for finite differences.
    analytic = any(case.kind == "numerical" for case in task.cases) or not any(
        isinstance(arg, Formula) for arg in task.cases[0].args
    )
    if (
        not task.gradient_of
        or not analytic
        or not samples
        or any(g.size != e.size for g, e, _ in samples)
    ):
        return None
    error = max(
        np.linalg.norm(got.ravel() - expected.ravel()) / (np.linalg.norm(expected) + 1e-3)
        for got, expected, _ in samples
    )
    if not NOISE < error < COARSE:
        return None
    small_step = any(
        isinstance(node, ast.Constant) and type(node.value) is float and 0 < node.value <= 1e-2
        for definition in code
        for node in (*definition.nodes, *definition.node.args.defaults)
    )
    for definition in code:
        for node in definition.nodes:
            match node:
                case ast.BinOp(op=ast.Div(), left=ast.BinOp(op=ast.Sub())) if small_step:
                    return Finding(
                        "numerical", [say("kind.numerical")], (definition.file, node.lineno)
                    )
    return None


def _literal(node: ast.AST | None) -> bool:
    match node:
        case ast.Constant(value=int() | float()) | ast.UnaryOp(operand=ast.Constant()):
            return True
        case ast.Tuple(elts=items) | ast.List(elts=items):
            return bool(items) and all(map(_literal, items))
        case ast.Call(func=ast.Attribute(attr="array"), args=[first, *_]):
            return _literal(first)
    return False


def fixed_numbers(definition: Definition) -> Finding | None:
    """The function reads no argument, or returns written-out numbers when it sees one value."""
    returns = [node for node in definition.nodes if isinstance(node, ast.Return)]
    blind = not definition.reads.keys() & set(definition.parameters)
    recognises = any(
        isinstance(node, ast.Compare)
        and isinstance(node.ops[0], ast.Eq)
        and isinstance(node.left, ast.Name)
        and _literal(node.comparators[0])
        for node in definition.nodes
    )
    if not returns or not (
        (blind and definition.outside.keys() <= {"np"})
        or (recognises and all(_literal(node.value) for node in returns))
    ):
        return None
    return Finding("hard_coded", [say("kind.hard_coded")], (definition.file, returns[0].lineno))


def global_variable(
    key: Key, student: Student, own: Sequence[Definition], missing: str = ""
) -> Finding | None:
    """A global that the lesson uses for a value, or that stands in for an unread argument."""
    for definition in own:
        unread = [name for name in definition.parameters if name not in definition.reads]
        for name, line in definition.outside.items():
            if name in key.tasks or student.definition(name) or (missing and name != missing):
                continue
            resembles = any(other.lower() in name.lower().split("_") for other in unread)
            if name in key.vocabulary or resembles:
                location: Location = (definition.file, line)
                return Finding("global_variable", [say("found.global", name=name)], location)
    return None
