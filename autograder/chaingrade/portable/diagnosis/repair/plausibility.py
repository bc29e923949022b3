"""A mistake can be made up for in several places. This tells which edits are more likely to undo
it where it was made, by how well they agree with what the student evidently meant."""

import ast
import re
from collections.abc import Iterator, Sequence
from itertools import combinations

from ...judge.kinds import Kind
from ..execution import Execution
from ..syntax import called, stem, target_names
from .function_text import ADDITION, FIRST, LAST_CHANGE, Edit, FunctionText

SYNONYMS = (
    ("ypred", "yhat", "pred", "preds", "prediction", "predictions", "predicted", "guess"),
    ("target", "targets", "ytrue", "truth", "label", "labels", "actual"),
    ("dout", "upstream", "delta", "grad", "gradout", "dz", "dy", "dldz", "dldy"),
    ("x", "input", "inputs", "inp", "layerinput", "aprev"),
)


def _stem(name: str) -> str:
    return next((names[0] for names in SYNONYMS if stem(name) in names), stem(name))


def _name(node: ast.AST) -> str:
    return getattr(node, "id", "") or getattr(node, "arg", "") or getattr(node, "attr", "")


def _stems(items: Sequence[ast.AST]) -> tuple[str, ...]:
    return tuple(_stem(_name(item)) for item in items)


def _items(node: ast.AST) -> Sequence[ast.AST]:
    if isinstance(node, ast.arguments):
        return [each for each in node.args if each.arg != "self"]
    return node.elts if isinstance(node, ast.Tuple) else ()


def _stores(node: ast.Assign) -> Iterator[tuple[ast.AST, str]]:
    """The values that an object keeps, each with the stem of its attribute."""
    target = node.targets[0]
    for each, value in zip(_items(target) or [target], _items(node.value) or [node.value]):
        if isinstance(each, ast.Attribute):
            yield value, _stem(each.attr)


class Plausibility:
    def __init__(self, run: Execution, editor: FunctionText) -> None:
        self.run, self.editor = run, editor
        nodes, span = editor.definition.nodes, editor.span
        self._helpers = {
            each.owner if each.name == "__init__" else each.name: _stems(_items(each.node.args))
            for each in run.functions[1:]
        }
        calls = (node for node in nodes if isinstance(node, ast.Call))
        self._calls = {span(node): node for node in calls if called(node) in self._helpers}
        self._axes = {span(arg) for arg, meant in self._arguments() if meant.startswith("ax")}
        assignments = [node for node in nodes if isinstance(node, ast.Assign)]
        variables = {*editor.definition.variables} - {*editor.definition.parameters}
        self._others = {
            span(node.value): variables - target_names(node.targets[0])
            for node in assignments
            if not _name(node.value)
        }
        self._meant = [span(node.targets[0]) for node in assignments if self._names_sizes(node)]
        handed = [*self._arguments(), *(pair for node in assignments for pair in _stores(node))]
        self._meant += [
            span(value) for value, meant in handed if _stem(_name(value)) == meant != ""
        ]
        self._outputs = tuple(map(_stem, run.task.outputs))
        returned = (node.value for node in nodes if isinstance(node, ast.Return) and node.value)
        self._meant += [span(each) for each in returned if _stems(_items(each)) == self._outputs]

    def _arguments(self) -> Iterator[tuple[ast.expr, str]]:
        """What helpers are given, each with the stem of the parameter that takes it."""
        for call in self._calls.values():
            yield from zip(call.args, self._helpers[called(call)])

    def _names_sizes(self, node: ast.Assign) -> bool:
        """Whether it is `N, D = x.shape`, with the lesson's letter for each size."""
        match node:
            case ast.Assign([ast.Tuple(names)], ast.Attribute(array, "shape")):
                sizes = tuple(self.run.case.sizes.get(_name(each)) for each in names)
                return getattr(self.run.site(array), "shape", None) == sizes
        return False

    def weighed(self, edit: Edit) -> Edit:
        """To go round a helper, empty a step or spoil a name that fits is seldom the remedy."""
        span = edit.start, edit.end
        goes_round = span in self._calls and self._goes_round(self._calls[span], edit)
        is_meant = any(start <= edit.start < end for start, end in self._meant)
        spoils = is_meant and edit.tier not in (FIRST, ADDITION)
        if goes_round or spoils or edit.text in self._others.get(span, ()):
            return edit._replace(tier=max(edit.tier, LAST_CHANGE), is_odd=True)
        return edit._replace(kind=Kind.REDUCTION) if span in self._axes else edit

    def _goes_round(self, call: ast.Call, edit: Edit) -> bool:
        """A helper that was written for another value than it gets may well be left out."""
        left_out = edit.text in map(self.editor.term, call.args) and edit.kind == Kind.WRONG_INPUT
        misused = left_out and _stems(call.args) != self._helpers[called(call)]
        return not misused and called(call) + "(" not in edit.text

    def by_names(self) -> Iterator[Edit]:
        """Edits that the names alone suggest."""
        for edit in (*self._crossings(), *self._namesakes()):
            yield edit._replace(tier=FIRST)

    def _crossings(self) -> Iterator[Edit]:
        """Two values that are handed over in one order, and named in the other."""
        nodes = [n for each in self.run.functions for n in (each.node.args, *each.nodes)]
        indices = {getattr(node, "slice", None) for node in nodes}
        orders = {_stems(_items(node)) for node in nodes if node not in indices}
        orders |= {self._outputs, *combinations(self._outputs, 2)}
        for node in (each for each in self.editor.definition.nodes if each not in indices):
            own = called(node) in self._helpers or called(node) in self.run.key.tasks
            items = node.args if own and isinstance(node, ast.Call) else _items(node)
            stems = _stems(items)
            for i, j in combinations(range(len(items)), 2):
                if stems[i] != stems[j] and any(
                    len(order) == len(items) and (order[j], order[i]) == (stems[i], stems[j])
                    for order in orders
                ):
                    yield self.editor.swap(items[i], items[j], Kind.ORDER)

    def _namesakes(self) -> Iterator[Edit]:
        """A helper that takes `a` is given `Z1`, though there is an `A1`."""
        edits = [
            Edit(Kind.WRONG_INPUT, FIRST, arg.lineno, *self.editor.span(arg), name)
            for arg, meant in self._arguments()
            for name in self.editor.definition.variables
            if _stem(name) == meant != _stem(_name(arg)) != ""
            if re.findall(r"\d", name) == re.findall(r"\d", _name(arg))
        ]
        yield from edits
        for arg, meant in self._arguments():  # the chance of one thing, for that of its opposite
            if "keep" in meant and "drop" in _name(arg):
                text = f"1 - {_name(arg)}"
                yield Edit(Kind.WRONG_INPUT, FIRST, arg.lineno, *self.editor.span(arg), text)
        yield from filter(None, [self.editor.together(edits)] if edits[1:] else ())
