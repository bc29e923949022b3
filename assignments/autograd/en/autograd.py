"""Replace each "raise NotImplementedError" with your code, then check your work:

    python autograd.py                 every exercise
    python autograd.py --watch         again each time you save
    python autograd.py NAME --hint     a hint; repeat --hint for more
"""

import numpy as np


# # Build your own autograd
#
# So far you have derived a backward pass for each network by hand. PyTorch and JAX do that for any
# program you give them, and the idea behind them fits on one page. In this lesson you write that
# page, and then train a network whose gradient nobody has derived.
#
# **By the end of this lesson you can**
#
# - write the local rule of an operation, knowing nothing of the graph around it;
# - handle a value that is used more than once;
# - put the nodes of a graph in an order that is safe for going backward;
# - find every gradient in one sweep that visits each node once;
# - wrap it all in one function that differentiates ordinary Python code.


# ## 1. Arithmetic that remembers
#
# A plain 6 does not know that it was once 2 times 3. A `Node` does. Adding or multiplying nodes
# computes the result as usual, and also notes where it came from. Run any code on nodes, and it
# leaves a **computation graph** behind.
#
# | Attribute | Holds |
# |---|---|
# | `value` | The number, a float. |
# | `inputs` | A tuple of the nodes that it was computed from, in order. A **leaf** has none. |
# | `rule` | The operation's local rule, which comes next. `None` for a leaf. |
# | `grad` | A place for the derivative of the final output with respect to this node. It starts at 0. |
#
# Two nodes with the same value are still two nodes. They compare by identity, so you can keep them
# in a set or use them as the keys of a dict.


import operator
from collections.abc import Callable

import numpy as np


class Node:
    """A number that remembers how it was computed."""

    def __init__(self, value: float, inputs: tuple = (), rule: Callable | None = None) -> None:
        self.value = float(value)
        self.inputs = inputs
        self.rule = rule
        self.grad = 0.0

    def __add__(self, other: "Node | float") -> "Node":
        return record(operator.add, add_backward, self, other)

    def __sub__(self, other: "Node | float") -> "Node":
        return record(operator.sub, subtract_backward, self, other)

    def __mul__(self, other: "Node | float") -> "Node":
        return record(operator.mul, multiply_backward, self, other)

    def __truediv__(self, other: "Node | float") -> "Node":
        return record(operator.truediv, divide_backward, self, other)

    def __rsub__(self, other: float) -> "Node":
        return Node(other) - self

    def __rtruediv__(self, other: float) -> "Node":
        return Node(other) / self

    def __neg__(self) -> "Node":
        return 0 - self

    __radd__, __rmul__ = __add__, __mul__


def record(operation: Callable, rule: Callable, *operands: "Node | float") -> Node:
    """Apply an operation to two operands. A plain number becomes a leaf."""
    left, right = (item if isinstance(item, Node) else Node(item) for item in operands)
    return Node(operation(left.value, right.value), (left, right), rule)


def maximum(a: "Node | float", b: "Node | float") -> Node:
    return record(max, maximum_backward, a, b)


def add_backward(dout: float, a: float, b: float) -> tuple:
    return dout, dout


def subtract_backward(dout: float, a: float, b: float) -> tuple:
    return dout, -dout


# One small computation will go with us through the lesson:
#
# $$u = p\,q, \qquad v = u - q, \qquad w = v\,v, \qquad L = u + w$$
#
# At $p = 2$ and $q = 3$ it gives $L = 15$. Small as it is, it has everything that makes autograd
# tricky. $q$ feeds two different nodes. $v$ feeds the same node twice. And $u$ reaches $L$ both by
# a shortcut and by a long way round.


# ## 2. Local rules
#
# Imagine that you are one operation deep inside a huge graph. You know your inputs `a` and `b`.
# Someone further on tells you one number, `dout`: how fast the final output changes per unit of
# *your* result. That is enough to tell each of your inputs how fast the final output changes,
# through you, per unit of *its* value. We call that number the input's **share**.
#
# Take subtraction. Raise `a` by a little and `a - b` rises by as much, so the final output moves at
# the rate `dout`. Raise `b` and the result falls by as much, so the output moves at the rate
# `-dout`. That is all of `subtract_backward` above.
#
# Every **local rule** is called the same way: first `dout`, then the value of each input. It
# returns a tuple with one share per input. Write the three that `Node` still lacks.


def multiply_backward(dout: float, a: float, b: float) -> tuple:
    """Return the shares (da, db) for out = a * b.

    dout is the final output's derivative with respect to out. a and b are the inputs' values.
    All three are floats within ±1e13, and any may be 0. The answer must be analytic.
    """
    raise NotImplementedError


def divide_backward(dout: float, a: float, b: float) -> tuple:
    """Return the shares (da, db) for out = a / b.

    dout is the final output's derivative with respect to out. a and b are the inputs' values.
    All three are floats within ±10. a may be 0, and b is at least 1e-7 away from 0.
    The answer must be analytic.
    """
    raise NotImplementedError


# `maximum(a, b)` gives the engine its bends: `maximum(z, 0)` is ReLU. Where the two inputs are
# equal, it has a corner and no derivative, so a library has to pick a convention. Some split the
# gradient evenly. We count `b` as the larger one, which gives ReLU its usual slope of 0 at 0.


def maximum_backward(dout: float, a: float, b: float) -> tuple:
    """Return the shares (da, db) for out = max(a, b).

    dout is the final output's derivative with respect to out. a and b are the inputs' values.
    All three are floats within ±10. When a equals b exactly, b counts as the larger.
    The answer must be analytic.
    """
    raise NotImplementedError


# ## 3. One node
#
# From here on, your code needs no calculus. It asks a node's `rule` for the shares, and delivers
# them to the right nodes.
#
# Look at $w = v\,v$. Its `inputs` are `(v, v)`, one node in both places. The rule sees only two
# numbers, and returns two shares as always. But a change in $v$ moves both operands at once, and
# $w$ feels both effects.
#
# The checks build graphs of their own, with operations that you have not seen, of one to three
# inputs. Their nodes have the same four attributes, but are not of the class `Node`. Rely on the
# attributes alone.


def input_gradients(node: Node, dout: float) -> dict:
    """Return a dict from each distinct input of node to all the gradient that node sends it.

    dout, a float, is the final output's derivative with respect to node. The keys are the input
    nodes themselves, and the values are numbers. A node has up to three inputs, which may
    repeat. For a leaf the dict is empty. Use node.rule, not finite differences, and call it at
    most once. Do not read any node's grad, and do not change any node.
    """
    raise NotImplementedError


# ## 4. Who is waiting for whom?
#
# A node's gradient is complete only when it has heard from every place where it is used. In our
# example $u$ must hear from $L$ and from $v$. Where paths part and meet again like this, the graph
# has a **diamond**.
#
# A node knows its inputs, but not its users. To find them, start at the output and explore. Take
# care on a diamond: you will arrive at the same node again, and what lies behind it has been
# explored already.


def count_uses(output: Node) -> dict:
    """Return a dict from each node that output depends on to the number of times it is used.

    A use is one place in the inputs of one node of this graph, so v * v uses v twice. Leaves are
    included. output itself has no uses: give it 0, or leave it out. The keys are the nodes
    themselves. The graph has at most 50 nodes and no cycle. Do not change or mark any node.
    """
    raise NotImplementedError


# ## 5. A safe order
#
# When you dress, socks come before shoes and a shirt before a jacket, but socks and shirt may come
# in either order. A **topological order** is such a list for a graph: every node stands after all
# of its inputs. Most graphs have many, and any of them will do.
#
# Read that list from its end, and every node comes after all of its users. That is just what the
# backward pass needs.
#
# It is tempting to sort the nodes by their distance from the output, as a breadth-first search
# does. The shortcut in our example defeats that. $u$ is only one step from $L$, so its turn would
# come before that of $v$, which still owes it a share.


def topological_order(output: Node) -> list:
    """Return a list of output and all the nodes that it depends on, each after all its inputs.

    Each node appears exactly once, leaves included, so output comes last. Any such order is right.
    The graph has at most 50 nodes and no cycle, so recursion is safe.
    Do not change or mark any node.
    """
    raise NotImplementedError


# ## 6. The backward sweep
#
# You now have every part. Three questions remain.
#
# - **Where does it start?** The output has no user to tell it its gradient. How fast does a number
#   change per unit of itself?
# - **When may a node speak?** If it passes on each share the moment that share arrives, the answer
#   is right, but the work is done once for every *path*. A node should speak once, when its
#   gradient is complete.
# - **What was there before?** A weight takes part in one graph after another, and its `grad` still
#   holds the last step's result. PyTorch leaves it to you to clear such **stale gradients**, and
#   forgetting to is a classic bug. Our engine takes care of them itself.


def backward(output: Node) -> None:
    """Set the grad of every node in output's graph to the derivative of output with respect to it.

    That includes the leaves, the nodes in between and output itself. Whatever grad held before
    must have no effect, so a second call gives the same numbers. The graph has at most 50 nodes
    and no cycle. Use the nodes' rules, not finite differences, and call each node's rule at most
    once. Change nothing but grad. Nothing needs to be returned.
    """
    raise NotImplementedError


# ## 7. Hide the machinery
#
# Someone who uses your engine should not have to think about graphs. They write an ordinary
# function, with loops and helper functions if they like, and ask for its gradient at a point. This
# is the idea of `jax.grad`. One run of the function and one sweep give *all* the partial
# derivatives, where central differences need two runs for each.


def gradient(f: Callable, x: np.ndarray) -> np.ndarray:
    """Return the gradient of f at x, as a float array of shape (n,).

    x has shape (n,) and holds floats or integers within ±10. f takes one argument, a list of
    n Nodes that stand for the entries of x in order, and returns one Node. It may use an entry
    many times or not at all. Call f once, and use your engine, not finite differences.
    f multiplies nodes, so finish multiply_backward first. Do not overwrite x.
    """
    raise NotImplementedError


# ## 8. Your engine learns
#
# No straight line separates a disc from the ring around it. The next cell writes a small network as
# plain Python, with a simple activation, $z / (1 + |z|)$, that uses your rules for division and
# maximum. It contains no derivative at all: every gradient comes from your engine.
#
# Then make it yours. Change the activation or the loss, and run it again. The backward pass follows
# by itself.


# ## Checklist
#
# - [ ] I can write the local rule of a new operation from `dout` and its inputs' values.
# - [ ] I can say what happens to the gradient on a diamond, and when an operand is repeated.
# - [ ] I can draw a graph on which breadth-first order gives a wrong gradient.
# - [ ] I can explain why the work grows with the number of nodes and edges, and not of paths.
# - [ ] I know where stale gradients come from, and who clears them.
# - [ ] I have trained a network without deriving its backward pass.


if __name__ == "__main__":  # keep this last
    from autograd_kit import main

    main()
