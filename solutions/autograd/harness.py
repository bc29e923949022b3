"""Builds the graphs for the autograd checks, and reads the results back as plain data.

A graph arrives as lists. `inputs[i]` holds the numbers of node i's inputs, and the last node is
the output. `calls` says how often to run the function on the same nodes; the last result counts.
"""

from collections.abc import Callable, Sequence
from typing import Any


def build(
    Node: type, inputs: list, values: Sequence, rules: Sequence = (), grads: Sequence = ()
) -> list:
    nodes: list = []
    for i, sources in enumerate(inputs):
        rule = rules[i] if rules else unused_rule if sources else None
        operands = tuple(nodes[source] for source in sources)
        nodes.append(Node(values[i], operands, rule))
        nodes[i].grad = float(grads[i]) if len(grads) else 0.0
    return nodes


def unused_rule(*numbers: float) -> None:
    raise TypeError("this exercise needs only the shape of the graph, not its rules")


def number_of(item: Any, nodes: list) -> int:
    return next((i for i, node in enumerate(nodes) if node is item), -1)


def numbered(result: Any, nodes: list) -> Any:
    """A dict keyed by nodes, as [number, value] pairs. Anything else has the wrong form."""
    if not isinstance(result, dict):
        return result and type(result).__name__
    return {"pairs": [[number_of(key, nodes), value] for key, value in result.items()]}


def run_one_node(
    function: Callable,
    inputs: list,
    values: Any,
    rules: list,
    grads: Any,
    dout: float,
    *,
    Node: type,
) -> Any:
    nodes = build(Node, inputs, values, rules, grads)
    result = numbered(function(nodes[-1], dout), nodes)
    # Copied back, so that a changed node counts as an overwritten argument.
    values[:] = [node.value for node in nodes]
    grads[:] = [node.grad for node in nodes]
    return result


def run_count(function: Callable, inputs: list, values: Any, calls: int, *, Node: type) -> Any:
    nodes = build(Node, inputs, values)
    return [numbered(function(nodes[-1]), nodes) for _ in range(calls)][-1]


def run_order(function: Callable, inputs: list, values: Any, calls: int, *, Node: type) -> Any:
    nodes = build(Node, inputs, values)
    result = [function(nodes[-1]) for _ in range(calls)][-1]
    return None if result is None else [number_of(item, nodes) for item in result]


def run_sweep(
    function: Callable,
    inputs: list,
    values: Any,
    rules: list,
    grads: Any,
    calls: int,
    *,
    Node: type,
) -> list:
    nodes = build(Node, inputs, values, rules, grads)
    for _ in range(calls):
        function(nodes[-1])
    values[:] = [node.value for node in nodes]
    inputs[:] = [[number_of(source, nodes) for source in node.inputs] for node in nodes]
    return [node.grad for node in nodes]


def per_node(result: dict, inputs: list, *_: Any) -> list:
    """One number for each node, in the order of `inputs`. A node that is left out has 0."""
    found = dict(result["pairs"])
    if -1 in found:
        raise ValueError("a key is not a node of the graph")
    return [found.get(i, 0) for i in range(len(inputs))]


def order_facts(result: list, inputs: list, *_: Any) -> dict:
    """What every topological order of the graph has in common."""
    if -1 in result:
        raise ValueError("an item is not a node of the graph")
    in_order = [
        result.index(source) < result.index(user)
        for user in set(result)
        for source in inputs[user]
        if source in result
    ]
    return {
        "every_node_listed": len(set(result)) == len(inputs),
        "no_node_repeated": len(set(result)) == len(result),
        "every_input_before_its_user": all(in_order),
        "every_input_after_its_user": bool(in_order) and not any(in_order),
    }
