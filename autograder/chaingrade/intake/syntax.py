"""Parses a cell or a script into top-level statements, keeping whatever surrounds an error."""

import ast
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

# Magics whose body is ordinary Python. No other magic, and no shell line, ever runs.
WRAPPERS = ("time", "timeit", "capture", "prun")
# A cell with none of these, such as a lone shell line, cannot bind or change a name.
MAY_MATTER = re.compile(r"=|\b(def|class|import|for|with)\b|%%|%run|^\s*[\w.]+ *\(", re.MULTILINE)
FRESH_START = re.compile(r"(def|class|import|from)\s")


class Parsed(NamedTuple):
    node: ast.stmt
    lines: Sequence[str]  # the text that the node's positions refer to


class Broken(NamedTuple):
    text: str
    line: int
    error: str
    reason: str


class Written(NamedTuple):
    """A file that a cell makes with %%writefile."""

    name: str
    text: str


Piece = Parsed | Broken | Written


def parse(text: str) -> Iterator[Piece]:
    """Line numbers are kept throughout, by padding each part with the newlines before it."""
    if not MAY_MATTER.search(text):
        return iter(())
    try:
        return iter(_parse_whole(text))
    except SyntaxError:
        return (piece for part in _parts(text) for piece in _parse_part(part))


def _tree(text: str) -> ast.Module:
    try:
        return ast.parse(text)
    except (ValueError, RecursionError, MemoryError) as error:  # a null byte, or deep nesting
        raise SyntaxError(str(error) or "too deeply nested") from None


def _parse_whole(text: str) -> list[Piece]:
    try:
        tree = _tree(text)
    except SyntaxError as error:
        try:
            text = _as_python(text)
            tree = _tree(text)
        except Exception:
            raise error from None
    lines = text.split("\n")
    return [piece for node in tree.body for piece in _unwrap(node, lines)]


def _as_python(text: str) -> str:
    """Undo what Jupyter accepts or an editor slips in: magics, tabs and no-break spaces."""
    text = re.sub("[\u00a0\u3000]", " ", text).expandtabs(4)
    if not re.search(r"^\s*([%!?]|>>>|(pip|cd|ls) )|= *[%!]|\?$|\A\s* ", text, re.MULTILINE):
        return text
    from IPython.core.inputtransformer2 import TransformerManager  # slow, and seldom needed

    body = re.sub(r"\A(\s*\n|#.*\n)*", "", text)
    padding = "\n" * text[: len(text) - len(body)].count("\n")
    return padding + TransformerManager().transform_cell(body)


def _unwrap(node: ast.stmt, lines: Sequence[str]) -> Iterator[Piece]:
    """Look inside magics, as IPython and its script export write them, and the main guard."""
    match node:
        case ast.Expr(
            ast.Call(
                ast.Attribute(ast.Call(ast.Name("get_ipython")), attr=method),
                [ast.Constant(str(magic)), ast.Constant(str(rest)), *more],
            )
        ) if method in ("run_cell_magic", "run_line_magic"):
            body = str(getattr(more[0], "value", "")) if more else None
            yield from _magic(magic, rest, body, node.lineno)
        case ast.If(ast.Compare(ast.Name("__name__"), [ast.Eq()])):
            for inner in node.body:
                yield from _unwrap(inner, lines)
        case ast.Import(names=[_, _, *_]):  # so that `import torch, numpy` still gives numpy
            for alias in node.names:
                yield Parsed(ast.copy_location(ast.Import([alias]), node), lines)
        case _:
            yield Parsed(node, lines)


def _magic(magic: str, rest: str, body: str | None, line: int) -> Iterator[Piece]:
    target = rest.split()[-1] if rest.split() else ""
    if magic in WRAPPERS:
        yield from parse("\n" * line + body if body is not None else "\n" * (line - 1) + rest)
    elif magic in ("writefile", "file") and body is not None:
        yield Written(target, body)
    elif magic == "run":
        module = target.removeprefix("./").rpartition(".")[0] or target
        if module.isidentifier():
            yield from parse("\n" * (line - 1) + f"from {module} import *")


def _parts(text: str) -> Iterator[str]:
    """The text, cut wherever parso's error recovery finds a new top-level statement."""
    import parso

    lines = text.split("\n")
    starts = {0}
    for child in parso.parse(text).children:
        line, column = child.start_pos
        continues = re.match(r"(else|elif|except|finally)\b|[)\]}]", child.get_first_leaf().value)
        if column == 0 and child.get_first_leaf().value.strip() and not continues:
            starts.add(line - 1)
    yield from _cut(lines, starts)


def _cut(lines: Sequence[str], starts: set[int]) -> Iterator[str]:
    ordered = sorted(starts)
    for start, end in zip(ordered, [*ordered[1:], len(lines)]):
        yield "\n" * start + "\n".join(lines[start:end])


def _parse_part(text: str, again: bool = True) -> Iterator[Piece]:
    try:
        yield from _parse_whole(text)
    except SyntaxError as error:
        lines = text.split("\n")
        first = len(text) - len(text.lstrip("\n"))
        # An unclosed string swallows the rest of the text, whatever the parser.
        starts = {first, *(at for at in range(first, len(lines)) if FRESH_START.match(lines[at]))}
        if again and len(starts) > 1:
            for part in _cut(lines, starts):
                yield from _parse_part(part, again=False)
        else:
            yield Broken(text[first:], error.lineno or first + 1, type(error).__name__, error.msg)
