"""Small edits to a function. They locate a student's mistake, and are a solution's mutants."""

import ast
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate, combinations
from types import CodeType
from typing import Any, NamedTuple

from .definition import Definition

# Edits are tried in this order. Changing what is written locates a mistake better than adding.
CLASSIC, CHANGE, ADDITION = range(3)

OPERATORS: Mapping[type, Sequence[tuple[str, str, int]]] = {
    ast.Add: [("-", "sign", CLASSIC), ("*", "product", CHANGE)],
    ast.Sub: [("+", "sign", CLASSIC), ("*", "formula", CHANGE)],
    ast.Mult: [("+", "product", CLASSIC), ("/", "formula", CHANGE), ("-", "formula", CHANGE)],
    ast.Div: [("*", "formula", CLASSIC)],
    ast.FloorDiv: [("/", "formula", CHANGE)],
    ast.Pow: [("*", "formula", CHANGE)],
}
COMPARISONS: Mapping[type, tuple[str, str]] = {  # the other strictness, the other direction
    ast.Gt: (">=", "<"),
    ast.GtE: (">", "<="),
    ast.Lt: ("<=", ">"),
    ast.LtE: ("<", ">="),
    ast.NotEq: (">", "=="),
    ast.Eq: (">", "!="),
}
FUNCTIONS: Mapping[str, Sequence[tuple[str, str]]] = {
    "sum": [("mean", "reduction"), ("prod", "product")],
    "mean": [("sum", "reduction")],
    "average": [("sum", "reduction")],
    "max": [("maximum", "formula"), ("min", "formula")],
    "min": [("max", "formula")],
    "maximum": [("minimum", "formula")],
    "minimum": [("maximum", "formula")],
    "argmin": [("argmax", "formula")],
    "sin": [("cos", "formula")],
    "cos": [("sin", "formula")],
    "log": [("exp", "formula")],
    "log10": [("log", "formula")],
    "log2": [("log", "formula")],
    "std": [("var", "formula")],
    "abs": [("square", "formula")],
    "ones": [("zeros", "formula")],
    "ones_like": [("zeros_like", "formula")],
    "triu": [("tril", "indexing")],
    "tril": [("triu", "indexing")],
}
REDUCTIONS = ("sum", "mean", "max", "var", "argmax")
RESHAPES = ("squeeze", "ravel", "flatten", "reshape")


class Edit(NamedTuple):
    kind: str
    tier: int
    line: int
    start: int  # byte offsets in the function's text
    end: int
    text: str


class Place(NamedTuple):
    """What surrounds an expression."""

    role: str | None = None  # the kind of any change to a name or number here
    whole: bool = False  # the value that is assigned or returned
    statement: ast.stmt | None = None


def _called(node: ast.AST) -> str:
    function = getattr(node, "func", None)
    return getattr(function, "attr", getattr(function, "id", ""))


def _operands(node: ast.Call) -> list[ast.expr]:
    """The arguments of np.f(a, b) and of a.f(b) alike."""
    match node.func:
        case ast.Attribute(value=ast.Name(id="np" | "numpy" | "math")) | ast.Name():
            return node.args
        case ast.Attribute(value=receiver):
            return [receiver, *node.args]
    return node.args


def _untransposed(node: ast.expr) -> ast.expr:
    if isinstance(node, ast.Attribute) and node.attr in ("T", "mT"):
        return node.value
    if isinstance(node, ast.Call) and _called(node) in ("transpose", "swapaxes"):
        return next(iter(_operands(node)), node)
    return node


class Editor:
    """Lists the edits of one function, and compiles any of them."""

    def __init__(self, definition: Definition, functions: Sequence[str] = ()) -> None:
        """`functions` are the student's other one-argument functions."""
        self.definition, self.functions = definition, functions
        node = definition.node
        lines = [line.encode() for line in definition.lines[node.lineno - 1 : node.end_lineno]]
        self._source = b"\n".join(lines)
        self._starts = [0, *accumulate(len(line) + 1 for line in lines)]
        self._counts: set[str] = set()  # variables that hold a size or a constant
        self._bound_at = dict.fromkeys(definition.parameters, 0)
        for inner in definition.nodes:
            if isinstance(inner, ast.Name) and isinstance(inner.ctx, ast.Store):
                self._bound_at[inner.id] = min(inner.lineno, self._bound_at.get(inner.id, 10**9))
            elif isinstance(inner, ast.Assign) and self._is_count(inner.value):
                targets = ast.walk(inner.targets[0])
                self._counts.update(n.id for n in targets if isinstance(n, ast.Name))

    def edits(self) -> list[Edit]:
        found = [edit for node in self.definition.body for edit in self._statement(node)]
        return sorted(dict.fromkeys(found), key=lambda edit: edit.tier)

    def compile(self, edit: Edit) -> CodeType | None:
        source = self._source[: edit.start] + edit.text.encode() + self._source[edit.end :]
        if source[:1].isspace():
            source = b"if 1:\n" + source
        try:
            module = compile(source, self.definition.file, "exec", dont_inherit=True)
        except SyntaxError:
            return None
        return [code for code in module.co_consts if isinstance(code, CodeType)][-1]

    def describe(self, edit: Edit) -> str:
        """The edited line, which names a mutant."""
        start = self._source.rfind(b"\n", 0, edit.start) + 1
        rest = self._source[edit.end :].partition(b"\n")[0]
        line = self._source[start : edit.start].decode() + edit.text + rest.decode()
        return " ".join(line.partition("  # ")[0].split())

    def _span(self, node: Any) -> tuple[int, int]:
        first = self.definition.node.lineno
        return (
            self._starts[node.lineno - first] + node.col_offset,
            self._starts[node.end_lineno - first] + node.end_col_offset,
        )

    def _text(self, node: ast.AST) -> str:
        start, end = self._span(node)
        return self._source[start:end].decode()

    def _term(self, node: ast.AST) -> str:
        atom = isinstance(node, (ast.Name, ast.Attribute, ast.Call, ast.Subscript, ast.Constant))
        return self._text(node) if atom else f"({self._text(node)})"

    def _edit(self, node: Any, text: str, kind: str, tier: int = CHANGE) -> Edit:
        return Edit(kind, tier, node.lineno, *self._span(node), text)

    def _is_count(self, node: ast.AST) -> bool:
        match node:
            case ast.Constant() | ast.Attribute(attr="shape" | "size"):
                return True
            case ast.Subscript(value=inner) | ast.UnaryOp(operand=inner):
                return self._is_count(inner)
            case ast.BinOp(left=left, right=right):
                return self._is_count(left) and self._is_count(right)
            case ast.Name(id=name):
                return name in self._counts
        return _called(node) == "len"

    def _variables(self, line: int) -> list[str]:
        return [name for name, bound in self._bound_at.items() if bound < line or not bound]

    def _statement(self, node: ast.stmt) -> Iterator[Edit]:
        whole = Place(whole=True, statement=node)
        match node:
            case ast.Assign(targets=[target], value=value):
                yield from self._assignment(node, target, value, "=")
                yield from self._expression(target, Place())
                yield from self._expression(value, whole)
            case ast.AugAssign(target=target, value=value, op=op):
                symbol = {ast.Add: "+=", ast.Sub: "-=", ast.Mult: "*="}.get(type(op), "")
                yield from self._assignment(node, target, value, symbol)
                yield from self._expression(target, Place())
                yield from self._expression(value, whole)
            case ast.Return(value=ast.expr() as value) | ast.AnnAssign(value=ast.expr() as value):
                yield from self._expression(value, whole)
            case ast.Expr(value=ast.Call() as value):
                if _called(value) in ("reverse", "sort"):
                    yield self._edit(node, "pass", "order")
                if _called(value) == "append" and len(value.args) == 1:
                    owner, item = self._text(_operands(value)[0]), self._text(value.args[0])
                    yield self._edit(node, f"{owner}.insert(0, {item})", "order")
                    yield from self._expression(value.args[0], whole)
                elif _called(value) != "print":
                    yield from self._expression(value, Place())
            case ast.For(target=target, iter=source):
                yield from self._loop_source(source)
                yield from self._expression(target, Place())
            case ast.If(test=test) | ast.While(test=test):
                yield from self._expression(test, Place())
        for field in ("body", "orelse"):
            body = getattr(node, field, ())
            for inner in body:
                yield from self._statement(inner)
            yield from self._reorderings(body)

    def _reorderings(self, body: Sequence[ast.stmt]) -> Iterator[Edit]:
        for first, second in zip(body, body[1:]):
            if first.lineno == first.end_lineno and second.lineno == second.end_lineno:
                (start, middle), (resume, end) = self._span(first), self._span(second)
                gap = self._source[middle:resume].decode()
                text = self._text(second) + gap + self._text(first)
                yield Edit("order", CHANGE, first.lineno, start, end, text)

    def _assignment(
        self, node: ast.stmt, target: ast.expr, value: ast.expr, symbol: str
    ) -> Iterator[Edit]:
        left, right = self._text(target), self._text(value)
        if isinstance(target, ast.Name) and self._bound_at.get(left, 0) >= node.lineno:
            return
        others = {
            "=": [("+=", "accumulation", CHANGE), ("*=", "accumulation", CHANGE)],
            "+=": [("=", "accumulation", CLASSIC), ("-=", "sign", CLASSIC)],
            "-=": [("+=", "sign", CLASSIC)],
            "*=": [("=", "accumulation", CLASSIC), ("+=", "product", CLASSIC)],
        }.get(symbol, [])
        if symbol == "+=":
            others.append(("*=", "product", CHANGE))
        for other, kind, tier in others:
            yield self._edit(node, f"{left} {other} {right}", kind, tier)
        if isinstance(target, ast.Subscript):
            array, index = self._text(target.value), self._text(target.slice)
            add_at = f"__import__('numpy').add.at({array}, ({index}), {right})"
            yield self._edit(node, add_at, "accumulation")
        if symbol != "=" or isinstance(target, ast.Subscript):
            by_count = self._is_count(value) and symbol in ("*=", "")
            kind = "scale" if by_count else "missing_factor" if symbol == "*=" else "formula"
            yield self._edit(node, "pass", kind)

    def _loop_source(self, node: ast.expr) -> Iterator[Edit]:
        if _called(node) != "reversed":
            yield self._edit(node, f"list({self._text(node)})[::-1]", "order")
        yield from self._expression(node, Place("indexing" if _called(node) == "range" else None))

    def _expression(self, node: ast.AST, place: Place) -> Iterator[Edit]:
        inside = Place(place.role)
        children = [(child, inside) for child in ast.iter_child_nodes(node)]
        match node:
            case ast.Name(ctx=ast.Load()):
                yield from self._name(node, place)
            case ast.Constant(value=bool()):
                yield self._edit(node, str(not node.value), place.role or "formula")
            case ast.Constant(value=int() | float()):
                yield from self._number(node, place)
            case ast.BinOp():
                yield from self._operation(node, place)
                if isinstance(node.op, (ast.Mult, ast.Div)) and not place.role:
                    children = [
                        (side, Place("scale" if self._is_count(side) else None))
                        for side in (node.left, node.right)
                    ]
            case ast.UnaryOp(op=ast.USub() | ast.Invert() | ast.Not(), operand=operand):
                kind = place.role or ("sign" if isinstance(node.op, ast.USub) else "formula")
                yield self._edit(node, self._term(operand), kind, CLASSIC)
            case ast.Compare(left=left, ops=[op], comparators=[right]) if type(op) in COMPARISONS:
                for symbol, kind in zip(COMPARISONS[type(op)], ("kink", "formula")):
                    text = f"{self._term(left)} {symbol} {self._term(right)}"
                    strict = isinstance(op, (ast.Eq, ast.NotEq))
                    yield self._edit(node, text, "formula" if strict else kind)
            case ast.Attribute(attr="T" | "mT", value=inner):
                yield self._edit(node, self._term(inner), "transpose", CLASSIC)
                yield self._edit(node, f"{self._term(inner)}.swapaxes(-1, -2)", "transpose")
            case ast.Subscript(value=array, slice=index):
                sized = isinstance(array, ast.Attribute) and array.attr == "shape"
                role = (place.role or "scale") if sized else "indexing"
                if isinstance(array, ast.Attribute) and sized:
                    yield self._edit(node, f"{self._term(array.value)}.size", role)
                elif isinstance(node.ctx, ast.Load):
                    flipped = self._text(index).replace(" ", "") == "::-1"
                    yield self._edit(node, self._term(array), "order" if flipped else "indexing")
                children = [(array, inside), (index, Place(role))]
            case ast.Tuple(elts=items) | ast.List(elts=items):
                yield from self._swaps(node, items, place.role or "order")
                children = [(item, place) for item in items]
                place = inside
            case ast.Call():
                yield from self._call(node, place)
                children = self._call_parts(node, inside)
            case ast.comprehension(target=target, iter=source):
                yield from self._loop_source(source)
                children = [(target, inside)]
            case ast.ListComp(elt=item) | ast.GeneratorExp(elt=item):
                children = [(item, place), *((loop, inside) for loop in node.generators)]
            case ast.JoinedStr():
                return
        if place.whole and isinstance(node, ast.expr) and not self._is_count(node):
            yield from self._additions(node)
        for child, where in children:
            yield from self._expression(child, where)

    def _swaps(self, node: ast.expr, items: Sequence[ast.expr], kind: str) -> Iterator[Edit]:
        if len(items) > 6:
            return
        for a, b in combinations(items, 2):
            (start, a_end), (b_start, end) = self._span(a), self._span(b)
            text = self._text(b) + self._source[a_end:b_start].decode() + self._text(a)
            yield Edit(kind, CHANGE, node.lineno, start, end, text)
        if len(items) == 4:  # two pairs that changed places
            text = ", ".join(self._text(item) for item in (*items[2:], *items[:2]))
            yield Edit(kind, CHANGE, node.lineno, self._span(items[0])[0], end, text)

    def _name(self, node: ast.Name, place: Place) -> Iterator[Edit]:
        if node.id in ("np", "numpy", "math") or node.id in self.functions:
            return
        local = node.id in self.definition.variables
        kind = (place.role or "wrong_input") if local else "global_variable"
        for other in self._variables(node.lineno + 1):
            if other != node.id and (other in self._counts) <= bool(place.role):
                argument = {other, node.id} <= {*self.definition.parameters} and not place.role
                yield self._edit(node, other, kind, CLASSIC if argument else CHANGE)
        if place.role == "indexing":
            for text in (f"({node.id} + 1)", f"({node.id} - 1)"):
                yield self._edit(node, text, "indexing", ADDITION)
            for other in self.definition.parameters:
                yield self._edit(node, f"({node.id} * {other})", "indexing", ADDITION)
        elif not place.role:
            yield self._edit(node, f"{node.id}.T", "transpose", ADDITION)
            yield self._edit(node, f"(-{node.id})", "sign", ADDITION)
            for function in self.functions:
                yield self._edit(node, f"{function}({node.id})", "wrong_input", ADDITION)

    def _number(self, node: ast.Constant, place: Place) -> Iterator[Edit]:
        value: Any = node.value
        kind = place.role or "formula"
        yield self._edit(node, repr(value + 1), kind, CLASSIC)
        for other in dict.fromkeys((value - 1, 0, 1, 2, value * 2, value / 2)):
            if other not in (value, value + 1):
                yield self._edit(node, f"({other!r})", kind)
        if place.role in (None, "scale"):
            for name in self.definition.parameters:
                yield self._edit(node, name, "wrong_input", ADDITION)

    def _operation(self, node: ast.BinOp, place: Place) -> Iterator[Edit]:
        left, right, op = self._term(node.left), self._term(node.right), type(node.op)
        by_count = op in (ast.Mult, ast.Div) and any(map(self._is_count, (node.left, node.right)))
        for symbol, kind, tier in OPERATORS.get(op, ()):
            kind = place.role or ("scale" if by_count and symbol in "*/" else kind)
            yield self._edit(node, f"({left} {symbol} {right})", kind, tier)
        if op in (ast.Sub, ast.Div):
            symbol, kind = ("-", "sign") if op is ast.Sub else ("/", "formula")
            yield self._edit(node, f"({right} {symbol} {left})", place.role or kind, CLASSIC)
        if op in (ast.Mult, ast.BitXor) and isinstance(node.right, ast.Constant):
            yield self._edit(node, f"({left} ** {right})", "formula")
        if op is ast.MatMult or (op is ast.Mult and not by_count and not place.role):
            yield from self._product(node, node.left, node.right, op is ast.MatMult)
        if op is ast.Mult and isinstance(node.left, ast.BinOp) and type(node.left.op) is ast.Div:
            top, bottom = self._term(node.left.left), self._term(node.left.right)
            yield self._edit(node, f"({top} / ({bottom} * {right}))", "scale")
        for kept, dropped in ((left, node.right), (right, node.left)):
            if op in (ast.Mult, ast.Div, ast.MatMult):
                kind = "scale" if self._is_count(dropped) else "missing_factor"
            else:
                kind = "formula"
            symmetric = op in (ast.Mult, ast.Add) or dropped is node.right
            yield self._edit(node, kept, place.role or kind, CLASSIC if symmetric else CHANGE)

    def _product(self, node: ast.expr, a: ast.expr, b: ast.expr, matrix: bool) -> Iterator[Edit]:
        """Every arrangement of a product of two operands."""
        left, right = self._term(a), self._term(b)
        if matrix:
            yield self._edit(node, f"({right} @ {left})", "product", CLASSIC)
            yield self._edit(node, f"({left} * {right})", "product", CLASSIC)
        left, right = self._term(_untransposed(a)), self._term(_untransposed(b))
        for first, second in ((left, right), (right, left)):
            for turn in (".T", ".swapaxes(-1, -2)"):
                for one, two in (("", ""), (turn, ""), ("", turn), (turn, turn)):
                    kind = "transpose" if matrix else "product"
                    tier = CHANGE if turn == ".T" else ADDITION
                    yield self._edit(node, f"({first}{one} @ {second}{two})", kind, tier)
        if matrix:
            yield self._edit(node, f"({left} * {right})", "product")

    def _call_parts(self, node: ast.Call, inside: Place) -> list[tuple[ast.AST, Place]]:
        name, operands = _called(node), _operands(node)
        role = {"range": "indexing", "reshape": "shape", "pad": "indexing"}.get(name)
        if name in REDUCTIONS and isinstance(node.func, ast.Attribute):
            role = "reduction"
        data = 0 if name == "range" else 1
        roles = {"axis": "reduction", "keepdims": "shape"}
        return [
            *((operand, inside) for operand in operands[:data]),
            *((operand, Place(role or inside.role)) for operand in operands[data:]),
            *((k.value, Place(roles.get(k.arg or ""))) for k in node.keywords if k.arg != "dtype"),
        ]

    def _call(self, node: ast.Call, place: Place) -> Iterator[Edit]:
        name, operands = _called(node), _operands(node)
        if not operands:
            return
        first = self._term(operands[0])
        prefix = self._text(node.func).removesuffix(name)
        for other, kind in FUNCTIONS.get(name, ()):
            tier = CLASSIC if other in ("mean", "sum", "cos", "sin") else CHANGE
            yield self._edit(node.func, prefix + other, kind, tier)
        if name in ("dot", "matmul", "multiply", "outer", "inner") and len(operands) == 2:
            yield from self._product(node, operands[0], operands[1], name in ("dot", "matmul"))
        elif name == "einsum":
            yield from self._einsum(operands[0])
        elif name in REDUCTIONS:
            for axis in ("None", "0", "1", "-1"):
                for keep in ("", ", keepdims=True"):
                    yield self._edit(node, f"{first}.{name}(axis={axis}{keep})", "reduction")
            yield self._edit(node, first, "reduction")
        elif name in RESHAPES:
            yield self._edit(node, f"{first}.T", "transpose")
            yield self._edit(node, first, "shape")
        elif name == "len":
            for size in ("size", "shape[-1]"):
                yield self._edit(node, f"{first}.{size}", place.role or "scale")
        elif name in ("transpose", "swapaxes"):
            yield self._edit(node, first, "transpose", CLASSIC)
            yield self._edit(node, f"{first}.swapaxes(-1, -2)", "transpose")
        else:
            own = isinstance(node.func, ast.Name) and name in self.functions
            kind = "order" if name == "reversed" else "wrong_input" if own else "formula"
            yield self._edit(node, first, kind)
            yield from self._swaps(node, node.args, "formula" if name == "where" else "wrong_input")
            for other in self.functions if own else ():
                yield self._edit(node.func, other, "formula")
            if isinstance(node.func, ast.Name) and name in self.definition.variables:
                yield from self._name(node.func, Place())

    def _einsum(self, node: ast.expr) -> Iterator[Edit]:
        letters = str(getattr(node, "value", ""))
        for at in range(len(letters) - 1):
            if letters[at : at + 2].isalpha():
                swapped = letters[:at] + letters[at + 1] + letters[at] + letters[at + 2 :]
                yield self._edit(node, repr(swapped), "transpose")

    def _additions(self, node: ast.expr) -> Iterator[Edit]:
        """Things that may be missing from a value that is assigned or returned."""
        value = self._term(node)
        variables = [name for name in self._variables(node.lineno) if name not in self._counts]
        texts = [(f"{value}.T", "transpose"), (f"-{value}", "sign"), (f"{value}[::-1]", "order")]
        texts += [(f"{value} * 2", "scale"), (f"{value} / 2", "scale")]
        texts += [(f"{value}.sum()", "reduction"), (f"{value}.sum(axis=0)", "reduction")]
        texts += [(f"{value}.sum(axis={axis}, keepdims=True)", "reduction") for axis in (0, 1)]
        for name in self.definition.parameters[:2]:
            for size in (f"{name}.size", f"len({name})", f"{name}.shape[-1]"):
                texts += [(f"{value} / {size}", "scale"), (f"{value} * {size}", "scale")]
        for name in variables:
            factors = [name, f"({name} > 0)", f"{name} * (1 - {name})", f"(1 - {name})"]
            factors += [f"(1 - {name}**2)", *(f"{f}({name})" for f in self.functions)]
            texts += [(f"{value} * {factor}", "missing_factor") for factor in factors]
            texts += [(f"{value} + {name}", "formula")]
        texts += [(f"{function}({value})", "formula") for function in self.functions]
        for text, kind in texts:
            yield self._edit(node, f"({text})", kind, ADDITION)
        yield from self._renamings(node)

    def _renamings(self, node: ast.expr) -> Iterator[Edit]:
        """One variable exchanged wherever it stands in the value, as in z * (1 - z)."""
        names = [inner for inner in ast.walk(node) if isinstance(inner, ast.Name)]
        for name in self.definition.variables:
            spans = sorted(self._span(inner) for inner in names if inner.id == name)
            if len(spans) < 2:
                continue
            between = [self._source[a[1] : b[0]].decode() for a, b in zip(spans, spans[1:])]
            others = [*self._variables(node.lineno), *(f"{f}({name})" for f in self.functions)]
            for other in others:
                text = other + "".join(gap + other for gap in between)
                yield Edit("wrong_input", CHANGE, node.lineno, spans[0][0], spans[-1][1], text)
