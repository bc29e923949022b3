"""What can be read off the text of a student's function."""

import ast
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property
from typing import Protocol

Function = ast.FunctionDef | ast.Lambda


def function_in(statement: ast.stmt) -> tuple[str, Function] | None:
    """The name and function that a `def`, or an assignment of a lambda, makes."""
    match statement:
        case ast.FunctionDef(name=name):
            return name, statement
        case ast.Assign(targets=[ast.Name(id=name)], value=ast.Lambda() as function):
            return name, function
    return None


def is_placeholder(statement: ast.stmt) -> bool:
    match statement:
        case ast.Pass() | ast.Expr(value=ast.Constant()) | ast.Return(value=None):
            return True
        case ast.Return(value=ast.Constant(value=value)):
            return value is None or value is Ellipsis
        case ast.Raise(exc=ast.Name(id=name) | ast.Call(func=ast.Name(id=name))):
            return name == "NotImplementedError"
    return False


class Definition:
    """A function, with the lines of the file or cell that its positions refer to."""

    def __init__(
        self, name: str, node: Function, file: str, lines: Sequence[str], owner: str = ""
    ) -> None:
        """`owner` is the class of a method."""
        self.name, self.node, self.file, self.lines, self.owner = name, node, file, lines, owner

    def holds(self, file: str, line: int) -> bool:
        return file == self.file and self.first_line <= line <= (self.node.end_lineno or 0)

    @property
    def first_line(self) -> int:
        """Where its code object starts, which is at its first decorator."""
        return (getattr(self.node, "decorator_list", None) or [self.node])[0].lineno

    @cached_property
    def body(self) -> list[ast.stmt]:
        if isinstance(self.node, ast.Lambda):
            return [ast.copy_location(ast.Return(self.node.body), self.node.body)]
        return self.node.body

    @property
    def attempted(self) -> bool:
        return not all(map(is_placeholder, self.body))

    @cached_property
    def nodes(self) -> list[ast.AST]:
        return [node for statement in self.body for node in ast.walk(statement)]

    @cached_property
    def parameters(self) -> list[str]:
        return [argument.arg for argument in (*self.node.args.posonlyargs, *self.node.args.args)]

    @property
    def optional(self) -> list[str]:
        return self.parameters[len(self.parameters) - len(self.node.args.defaults) :]

    @cached_property
    def variables(self) -> list[str]:
        """Its parameters and the names that it binds, each once."""
        names = [*self.parameters, *(a.arg for a in ast.walk(self.node.args) if type(a) is ast.arg)]
        for node in self.nodes:
            if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
                names.append(node.id)
            elif isinstance(node, ast.arg):
                names.append(node.arg)
            elif isinstance(node, ast.FunctionDef):
                names.append(node.name)
        return list(dict.fromkeys(names))

    @cached_property
    def reads(self) -> dict[str, int]:
        """Each name that it reads, with the first line that does."""
        found: dict[str, int] = {}
        for node in self.nodes:
            if isinstance(node, ast.AugAssign):
                node = node.target
            elif not isinstance(getattr(node, "ctx", None), ast.Load):
                continue
            if isinstance(node, ast.Name):
                found[node.id] = min(node.lineno, found.get(node.id, node.lineno))
        return found

    @cached_property
    def unread(self) -> list[str]:
        return [name for name in self.parameters if name not in self.reads]

    @cached_property
    def outside(self) -> dict[str, int]:
        """The names that it takes from outside itself."""
        return {name: line for name, line in self.reads.items() if name not in self.variables}


def functions_among(
    statements: Iterable[ast.stmt], file: str, lines: Sequence[str], owner: str = ""
) -> Iterator[Definition]:
    for statement in statements:
        if made := function_in(statement):
            yield Definition(*made, file, lines, owner)
        elif isinstance(statement, ast.Assign):  # a table of functions
            found = [node for node in ast.walk(statement) if isinstance(node, ast.Lambda)]
            for node in found:
                # Code objects are told apart by their lines.
                if node.col_offset and [each.lineno for each in found].count(node.lineno) == 1:
                    yield Definition("lambda", node, file, lines, owner)
        else:
            inner = statement.name if isinstance(statement, ast.ClassDef) else owner
            for block in ("body", "orelse"):
                yield from functions_among(getattr(statement, block, ()), file, lines, inner)


class Definitions(Protocol):
    def definition(self, name: str) -> Definition | None: ...

    def methods(self, name: str) -> Sequence[Definition]: ...


class Reach:
    """An exercise's own code, with its helpers, and the other exercises that it calls."""

    def __init__(self, name: str, written: Definitions, exercises: Collection[str]) -> None:
        self.own: list[Definition] = []
        self.calls: dict[str, tuple[str, int]] = {}  # where each is first called
        names = [name]
        for each in names:
            function = written.definition(each)
            for definition in [function] if function else written.methods(each):
                self.own.append(definition)
                for used, line in definition.outside.items():
                    if used in exercises and used != name:
                        self.calls.setdefault(used, (definition.file, line))
                    elif used not in names:
                        names.append(used)
