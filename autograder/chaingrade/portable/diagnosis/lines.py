"""What each line of the code that ran holds, and which lines it takes its values from."""

import ast
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cached_property
from typing import Any

from ..calling.formula import Frame
from ..judge.definition import Definition
from .execution import Execution
from .repair.variables import variable_in
from .syntax import called, changed_by, root_name

BLOCKS, JUMPS = (ast.If, ast.For, ast.While), (ast.Break, ast.Continue)
ON_A_LINE = (ast.expr, ast.Assign, ast.AugAssign, ast.Return, ast.Expr, *BLOCKS, *JUMPS)
FURTHEST = 4
Variable = tuple[Definition | str | None, str]  # its function or class, and its name


def _variable(function: Definition, name: str) -> Variable:
    return function.owner if name.startswith("self.") else function, name


def _owner(node: Any) -> str:
    """The variable that a store into this changes: `self.v` for `self.v[i]`."""
    while isinstance(node, ast.Subscript) and not variable_in(node):
        node = node.value
    return variable_in(node) or root_name(node) or ""


class Lines:
    def __init__(self, run: Execution) -> None:
        self.functions = run.functions
        nodes: dict[Frame, list[Any]] = defaultdict(list)
        self._functions: dict[Frame, Definition] = {}
        for each in run.functions:
            for node in (*each.node.args.defaults, *each.nodes):
                value = node.value if isinstance(node, ast.Expr) else node
                if isinstance(node, ON_A_LINE) and type(getattr(value, "value", 0)) is not str:
                    nodes[each.file, node.lineno].append(node)
                    self._functions.setdefault((each.file, node.lineno), each)
        self.nodes = dict(nodes)

    def having(self, test: Callable[[Any], object]) -> list[Frame]:
        """The lines on which some node passes the test."""
        return [place for place, nodes in self.nodes.items() if any(map(test, nodes))]

    @property
    def watching(self) -> set[Frame]:
        """The lines that only print or assert."""
        nodes = ((each.file, node) for each in self.functions for node in each.nodes)
        asserts = {(file, node.lineno) for file, node in nodes if isinstance(node, ast.Assert)}
        return asserts | {place for name, place in self._calls if name == "print"}

    def function_at(self, place: Frame) -> Definition:
        return self._functions.get(place) or next(f for f in self.functions if f.holds(*place))

    def around(self, place: Frame) -> list[Frame]:
        """The loops and branches that a line is in."""
        file, line = place
        blocks = (node for node in self.function_at(place).nodes if isinstance(node, BLOCKS))
        return [
            (file, each.lineno) for each in blocks if each.lineno < line <= (each.end_lineno or 0)
        ]

    @cached_property
    def _setters(self) -> dict[Variable, list[Frame]]:
        """The lines that give each variable a value. A function's result is one with no owner."""
        found: dict[Variable, list[Frame]] = defaultdict(list)
        for function in self.functions:
            for name, default in zip(function.optional, function.node.args.defaults):
                found[function, name].append((function.file, default.lineno))
            callers = self._callers(function) if function is not self.functions[0] else []
            for name in function.parameters:
                found[function, name] += callers * (name != "self")
        for place, nodes in self.nodes.items():
            function = self.function_at(place)
            for node in nodes:
                if isinstance(node, ast.Return):
                    found[None, function.name].append(place)
                elif isinstance(getattr(node, "ctx", None), ast.Store):
                    found[_variable(function, _owner(node))].append(place)
                elif isinstance(node, ast.Call) and (container := changed_by(node)):
                    found[_variable(function, _owner(container))].append(place)
        return found

    def setters(self, function: Definition, name: str) -> list[Frame]:
        return self._setters.get(_variable(function, name), [])

    def first_value(self, function: Definition, name: str) -> ast.expr | None:
        """What is first assigned to a variable, where that stands alone before the `=`."""
        for place in self.setters(function, name):
            match self.nodes.get(place):
                case [ast.Assign([target], value), *_] if variable_in(target) == name:
                    return value
        return None

    def setting(self, place: Frame, nodes: Iterable[ast.AST] | None = None) -> list[Frame]:
        """The other lines that set a line's variables, or those among some of its nodes, and
        that return from the helpers which it calls."""
        function, found = self.function_at(place), list[Frame]()
        for node in self.nodes.get(place, ()) if nodes is None else nodes:
            name = variable_in(node)
            found += self._setters.get(
                _variable(function, name) if name else (None, called(node)), ()
            )
        return [each for each in found if each != place]

    def behind(self, place: Frame, ends: Collection[Frame]) -> Iterator[set[Frame]]:
        """The lines that set a line's variables, then those that set theirs, and so on."""
        ring, seen = {place}, {place}
        for _ in range(FURTHEST):
            ring = {
                each for at in ring if at == place or at not in ends for each in self.setting(at)
            }
            ring -= seen
            seen |= ring
            yield ring

    def calling(self, place: Frame) -> list[Frame]:
        """The lines that call the function which this one is in."""
        return self._callers(self.function_at(place))

    def _callers(self, function: Definition) -> list[Frame]:
        names = {function.owner if function.name == "__init__" else function.name}
        if function.name == "__call__":
            names = {name for each in self.functions for name in each.variables}
        return [place for name, place in self._calls if name in names]

    @cached_property
    def _calls(self) -> list[tuple[str, Frame]]:
        pairs = ((node, place) for place, nodes in self.nodes.items() for node in nodes)
        return [(called(node), place) for node, place in pairs if isinstance(node, ast.Call)]
