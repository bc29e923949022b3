"""Cuts a line into short phrases, such as `Div: array2, whole`. Some are typical of right code,
and some of a mistake. Each is put in three ways, so that it carries over to other students."""

import ast
import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import Any

from ..calling.formula import Frame
from ..judge.definition import Definition
from .flow import Flow
from .lines import Lines
from .repair.variables import variable_in
from .syntax import called, operands_of, stem

PARTS = (ast.expr, ast.keyword, ast.comprehension)
TOKEN = re.compile(r"[^\W\d]\w*|\d[\d.]*|[-+*/<>=!]=|\*\*|//|[^\s()]")


@lru_cache(maxsize=1024)
def words_of(name: str) -> Sequence[str]:
    return [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)]


def differences(before: str, after: str) -> Iterator[str]:
    """What an edit takes away and brings in."""
    old, new = (TOKEN.findall(text) for text in (before, after))
    yield f"length {(len(new) > len(old)) - (len(new) < len(old))}"
    yield from ("- " + token for token in {*map(stem, old)} - {*map(stem, new)})
    yield from ("+ " + token for token in {*map(stem, new)} - {*map(stem, old)})


def _label(node: Any) -> str:
    match node:
        case ast.Name(id=name):
            return stem(name)
        case ast.BinOp(op=op) | ast.UnaryOp(op=op) | ast.BoolOp(op=op) | ast.Compare(ops=[op, *_]):
            return type(op).__name__
        case ast.Constant(value=int() | float() as value) if not isinstance(value, bool):
            return "tiny" if 0 < value < 0.01 else f"{min(value, 1e9):g}"
        case ast.Constant(value=value):
            return ascii(value)[:12]
        case ast.Call():
            return stem(called(node)) + "()"
        case ast.Attribute(attr=name):
            return "." + stem(name)
        case ast.AugAssign(op=op):
            return type(op).__name__ + "="
        case ast.keyword(arg=name):
            return f"{name}="
    return type(node).__name__


def _parts(node: ast.AST) -> list[ast.AST]:
    if isinstance(node, ast.Call):
        return [*operands_of(node), *node.keywords]
    return [child for child in ast.iter_child_nodes(node) if isinstance(child, PARTS)]


class Phrases:
    def __init__(self, flow: Flow, lines: Lines) -> None:
        self.run, self.flow, self.lines = flow.run, flow, lines
        self._own = {name for each in self.run.functions for name in (each.name, each.owner)}

    def of(self, place: Frame) -> set[str]:
        nodes, function = self.lines.nodes[place], self.lines.function_at(place)
        keywords = (each for node in nodes for each in getattr(node, "keywords", ()))
        parts = {node: _parts(node) for node in (*nodes, *keywords)}
        names = {node: _label(node) for each in parts.items() for node in (each[0], *each[1])}
        forms = {node: self._form(node) or name for node, name in names.items()}
        origins = {node: self._origin(function, node) or form for node, form in forms.items()}
        found = {f"length {min(len(nodes) // 4, 8)}"}
        for way, labels in zip("nfo", (names, forms, origins)):
            found.update(_in_threes(way, parts, labels.__getitem__))
        for node, inner in parts.items():
            if standing := self.flow.standing(node):
                operands = (self.flow.standing(each) or forms[each] for each in inner)
                found.add(head := f"{standing} {forms[node]}")
                found.add(f"{head}: {' '.join(operands)}")
        for target in getattr(nodes[0], "targets", ())[:1]:
            found.update(f"{_label(target)} = {name}" for name in names.values())
        if (function.owner or function.name) != self.run.task.name:
            found.update("in " + word for word in words_of(f"{function.owner} {function.name}"))
        return found

    def _form(self, node: ast.AST) -> str:
        """For a variable, what sort of value it held."""
        if variable_in(node):
            site = self.run.site(node)
            return f"{site.form}{len(site.shape)}" if site else "variable"
        return "own()" if isinstance(node, ast.Call) and called(node) in self._own else ""

    def _origin(self, function: Definition, node: Any) -> str:
        """For a variable, the operation that made it, or the exercise's name for the argument."""
        name = variable_in(node)
        if not name or isinstance(node.ctx, ast.Store):
            return ""
        if (value := self.lines.first_value(function, name)) is not None:
            return "from " + (self._form(value) or _label(value))
        task = self.run.task
        given = function.parameters if function.name == task.name and not task.call else ()
        return dict(zip(given, task.parameters)).get(name, name * (name in task.parameters))


def _in_threes(
    way: str, parts: dict[Any, list[ast.AST]], label: Callable[[ast.AST], str]
) -> Iterator[str]:
    """Each node alone, with each of its parts, and with all of them."""
    for node, inner in parts.items():
        yield (head := way + label(node))
        labels = list(map(label, inner))
        yield from (f"{head} {at} {each}" for at, each in enumerate(labels))
        if labels[1:]:
            yield f"{head}: {' '.join(labels)}"
