"""Edits of calls that draw on what the code held as it ran."""

import ast
from collections.abc import Iterator
from functools import cached_property
from itertools import combinations, permutations

from ...calling.trace import Form
from ...catalog import say
from ...judge.kinds import Kind
from ..syntax import called, operands_of
from .expression_edits import REDUCTIONS, SYMBOLS, ExpressionEdits
from .function_text import ADDITION, CHANGE, FIRST, LAST_CHANGE, Edit
from .variables import Variables, variable_in

OPTION = "an option is given"
NUMPY = "__import__('numpy')"
# The kind of mistake that an unwanted option is, by its name or its value.
OPTIONS = {
    "mode": Kind.INDEXING,
    "constant_values": Kind.INDEXING,
    "order": Kind.TRANSPOSE,
    "dtype": Kind.UNSTABLE,
    "ddof": Kind.SCALE,
    "F": Kind.TRANSPOSE,
    "edge": Kind.INDEXING,
    "ord": Kind.FORMULA,
}


class CallEdits:
    def __init__(self, rules: ExpressionEdits, variables: Variables) -> None:
        self.variables, self.run = variables, variables.run
        self.editor, self.edit = rules.editor, rules.edit
        # Where the code takes a maximum already, a second one would only make up for it.
        self._shifts = any(called(code.node) in ("max", "amax") for code in self.run.codes)

    def edits(self, node: ast.Call) -> Iterator[Edit]:
        whole = self.editor.text(node)
        opened = whole[:-1].rstrip().rstrip(",") + (", " if node.args or node.keywords else "")
        if operands := operands_of(node):
            site = self.run.site(operands[0])
            rank = len(site.shape) if site else 0
            yield from self._of_reduction(node, opened, rank)
            yield from self._of_arrangement(node, opened, rank)
            yield from self._of_others(node, rank)
            yield from self._unwanted(node)
        yield from self._forgotten(node, opened)

    def _of_reduction(self, node: ast.Call, opened: str, rank: int) -> Iterator[Edit]:
        name, operand = called(node), operands_of(node)[0]
        if name not in (*REDUCTIONS, "std", "norm"):
            return
        if name == "sum" and isinstance(node.func, ast.Name) and rank:
            yield self.edit(node.func, f"{NUMPY}.sum", Kind.REDUCTION, FIRST)
        edit = self.edit(node, opened + "keepdims=True)", Kind.REDUCTION, FIRST)
        yield edit._replace(says=say("edit.keepdims"), rule="keepdims")
        groups = [g for count in range(1, rank) for g in combinations(range(rank), count)]
        for axes in groups if rank > 2 else ():
            for keep in (False, True):
                form = f"{{0}}.{name}(axis={axes}, keepdims={keep})"
                yield self.edit(node, form, Kind.REDUCTION, LAST_CHANGE, self.editor.term(operand))

    def _of_arrangement(self, node: ast.Call, opened: str, rank: int) -> Iterator[Edit]:
        name, (array, *rest) = called(node), operands_of(node)
        term = self.editor.term(array)
        if name in ("transpose", "swapaxes") and rank > 2:
            for a, b in combinations(range(rank), 2):
                yield self.edit(node, f"{{0}}.swapaxes({a}, {b})", Kind.TRANSPOSE, CHANGE, term)
        elif name == "reshape" and rank and (site := self.run.site(node)):
            # A reshape stands where the entries had to be moved, before it or after it.
            for moved in permutations(range(rank), 2):
                form = f"{NUMPY}.moveaxis({{0}}, *{moved})"
                yield self.edit(array, form, Kind.TRANSPOSE, CHANGE, term)
            sizes = list(map(self.editor.text, getattr(rest[0], "elts", rest))) if rest else []
            for a, b in permutations(range(len(sizes)), 2) if len(site.shape) > 1 else ():
                others = [*sizes[:b], *sizes[b + 1 :]]
                shape = ", ".join([*others[:a], sizes[b], *others[a:]])
                form = f"{NUMPY}.moveaxis({{0}}.reshape({{1}}), {a}, {b})"
                yield self.edit(node, form, Kind.TRANSPOSE, CHANGE, term, shape)
        elif name in ("triu", "tril", "tri"):
            for diagonal in ("k=1)", "k=-1)"):
                yield self.edit(node, opened + diagonal, Kind.INDEXING)
        elif name == "pad" and rest and self.run.form(rest[0]) == Form.WHOLE and rank > 2:
            form = f"[(0, 0)] * {rank - 2} + [({{0}}, {{0}})] * 2"  # only an image's sides
            yield self.edit(rest[0], form, Kind.INDEXING, CHANGE, self.editor.text(rest[0]))

    def _of_others(self, node: ast.Call, rank: int) -> Iterator[Edit]:
        name, operands = called(node), operands_of(node)
        terms = list(map(self.editor.term, operands))
        if name == "exp" and rank and not self._shifts:
            form = "({0} - {0}.max(axis=-1, keepdims=True))"
            yield self.edit(operands[0], form, Kind.UNSTABLE, ADDITION, terms[0])
        elif name in ("dot", "matmul", "outer") and len(terms) == 2:
            for form in (f"{NUMPY}.outer({{0}}, {{1}})", "({0} * {1}).sum()"):
                yield self.edit(node, form, Kind.PRODUCT, CHANGE, *terms)
        elif name == "range" and len(terms) < 3:
            for step in self.variables.steps:
                parts = ("0", *terms)[-2:]
                yield self.edit(node, f"range({{0}}, {{1}}, {step})", Kind.INDEXING, CHANGE, *parts)
        elif name in ("copy", "array", "asarray", "zeros_like", "empty_like") and rank:
            text = self.editor.text(node)  # it takes its type from an array of integers
            yield self.edit(node, "{0}.astype(float)", Kind.UNSTABLE, CHANGE, text)
        elif name in ("zeros", "ones") and self.run.form(operands[0]) == Form.WHOLE:
            for form in ("(1, {0})", "({0}, 1)"):
                yield self.edit(operands[0], form, Kind.SHAPE, CHANGE, terms[0])
        elif name in ("int", "round"):
            yield self.edit(node, terms[0], Kind.UNSTABLE)
        if name in ("max", "maximum", "min", "minimum", "clip") and terms[1:]:  # a floor or a cap
            yield from (self.edit(node, term, Kind.UNSTABLE, LAST_CHANGE) for term in terms)
        elif self.run.is_own(name):  # one step too many
            yield from (self.edit(node, term, Kind.MISSING_FACTOR) for term in terms[1:])
        match operands:
            case [ast.BinOp(left, op, right) as inner, *_] if type(op) in SYMBOLS:
                before, after = self.editor.around(node, inner)
                parts = before, self.editor.term(left), after, self.editor.term(right)
                form = f"({{0}}{{1}}{{2}} {SYMBOLS[type(op)]} {{3}})"
                edit = self.edit(node, form, Kind.FORMULA, LAST_CHANGE, *parts)
                yield edit._replace(says=say("edit.brackets"))

    def _unwanted(self, node: ast.Call) -> Iterator[Edit]:
        """An option that would better be left at its default."""
        given: list[ast.expr | ast.keyword] = [*node.args, *node.keywords]
        for at, each in enumerate(given):
            option = getattr(each, "arg", None) or ""
            kind = OPTIONS.get(option)
            if isinstance(each, ast.Constant) and each is node.args[-1]:
                kind = OPTIONS.get(str(each.value), Kind.FORMULA)
            if kind and (at or kind != Kind.FORMULA):
                start, end = self.editor.span(each)
                start = self.editor.span(given[at - 1])[1] if at else start
                tier = CHANGE if kind == Kind.FORMULA else FIRST
                yield Edit(kind, tier, each.lineno, start, end, "")

    @cached_property
    def _modes(self) -> list[str]:
        """The words that something is compared with, as in `reduction == "sum"`."""
        tests = (code.node for code in self.run.everything() if isinstance(code.node, ast.Compare))
        words = (getattr(node, "value", None) for test in tests for node in ast.walk(test))
        return [repr(word) for word in words if isinstance(word, str)]

    def _forgotten(self, node: ast.Call, opened: str) -> Iterator[Edit]:
        """An argument that should have been passed on, or added under a root."""
        name, given = called(node), self.variables.given
        helpers = [f for f in self.run.functions if name in (f.name, f.owner)]
        optional = [p for f in helpers for p in f.optional if f.name in (name, "__init__")]
        for other in given:
            if self.variables.form(other) in (None, Form.REAL, Form.WHOLE):
                says = say("edit.left_out", name=other)
                if helpers or self.run.is_own(name):
                    named = f"{other}=" * (other in optional)
                    edit = self.edit(node, f"{opened}{named}{other})", Kind.HARD_CODED)
                    yield edit._replace(says=says, tier=FIRST if named else CHANGE)
                elif name == "sqrt" and node.args:
                    parts = self.editor.term(node.args[0]), other
                    edit = self.edit(node.args[0], "{0} + {1}", Kind.FORMULA, CHANGE, *parts)
                    yield edit._replace(says=says)
        for at, each in enumerate(node.args):
            # A constant stands where an attribute of one of the lesson's objects belongs.
            if isinstance(each, ast.Constant) and type(each.value) is float:
                for owner in filter(None, map(variable_in, node.args[:at])):
                    for field in (
                        self.variables.fields if self.variables.form(owner) == Form.OTHER else ()
                    ):
                        yield self.edit(each, f"{owner}.{field}", Kind.WRONG_INPUT)
        for option in optional:  # its default does not suit this call
            is_axis = option.startswith("ax")
            for value in ("0", "1", "-1") if is_axis else ("False", "True", "None", *self._modes):
                kind = Kind.REDUCTION if is_axis else Kind.FORMULA
                yield self.edit(node, f"{opened}{option}={value})", kind)._replace(rule=OPTION)
