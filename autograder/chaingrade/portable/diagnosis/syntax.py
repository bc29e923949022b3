"""Small questions about a piece of code."""

import ast
import re
from collections.abc import Collection
from functools import lru_cache

MODULES = ("np", "numpy", "math")
CHANGING_METHODS = ("add", "append", "extend", "insert", "pop", "setdefault", "update")
REARRANGING_CALLS = {
    *"reshape swapaxes transpose moveaxis roll rot90 flip flipud fliplr pad tile repeat".split(),
    *"concatenate hstack vstack diag take take_along_axis max amax min amin sort sorted".split(),
}
MOVING_CALLS = {
    *"array asarray astype copy empty empty_like flatten float list ones ones_like ravel".split(),
    *"squeeze stack tuple zeros zeros_like zip enumerate".split(),
    *REARRANGING_CALLS,
}


@lru_cache(maxsize=4096)
def stem(name: str) -> str:
    """`Z1` and `z` are meant to hold the same sort of thing."""
    return re.sub(r"[\d_]", "", name.lower()) or name


def root_name(node: ast.AST) -> str | None:
    """The `x` of `x`, `x[i]` or `x.a.b`."""
    while isinstance(node, (ast.Attribute, ast.Subscript, ast.Starred)):
        node = node.value
    return node.id if isinstance(node, ast.Name) else None


def names_in(node: ast.AST) -> set[str]:
    """The names that it reads."""
    return {n.id for n in ast.walk(node) if isinstance(n, ast.Name) and type(n.ctx) is ast.Load}


def target_names(target: ast.AST) -> set[str]:
    if isinstance(target, (ast.Tuple, ast.List)):
        return {name for item in target.elts for name in target_names(item)}
    name = root_name(target)
    return {name} if name else set()


def called(node: ast.AST) -> str:
    function = getattr(node, "func", None)
    return getattr(function, "attr", getattr(function, "id", ""))


def operands_of(node: ast.Call) -> list[ast.expr]:
    """The arguments of np.f(a, b) and of a.f(b) alike."""
    if isinstance(node.func, ast.Attribute) and getattr(node.func.value, "id", "") not in MODULES:
        return [node.func.value, *node.args]
    return node.args


def changed_by(node: ast.AST) -> ast.expr | None:
    """The container that it changes in place, if any."""
    match node:
        case ast.Call(func=ast.Attribute(owner, method)) if method in CHANGING_METHODS:
            return owner
        case ast.Subscript(value=owner, ctx=ast.Store()) | ast.AugAssign(target=owner):
            return owner
    return None


def rearranges(node: ast.AST) -> bool:
    """Whether it picks some entries, or puts them in another order."""
    if isinstance(node, ast.Subscript):
        items = getattr(node.slice, "elts", [node.slice])
        plain = all(isinstance(item, ast.Name) or ast.unparse(item) == ":" for item in items)
        return isinstance(node.ctx, ast.Load) and not plain
    return called(node) in REARRANGING_CALLS or getattr(node, "attr", "") == "T"


def only_moves(node: ast.AST, helpers: Collection[str] = ()) -> bool:
    """Whether it passes numbers on, or makes room for them, without computing any."""
    if isinstance(node, ast.Subscript):
        return isinstance(node.ctx, ast.Load)
    if isinstance(node, ast.Call):
        return called(node) in MOVING_CALLS or called(node) in helpers
    return not isinstance(node, (ast.BinOp, ast.UnaryOp, ast.Compare, ast.AugAssign))
