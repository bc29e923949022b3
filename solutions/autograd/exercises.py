"""How the autograd lesson is graded."""

import numpy as np

from chaingrade.assignment import Exercise, Family, formula

SCALARS = {"dout": "", "a": "", "b": ""}
SHARES = {"da": "a", "db": "b"}

# Each node's inputs, with the output last.
TREE = [[], [], [0, 1], [], [3], [], [2, 4, 5]]
DIAMOND = [[], [], [0, 1], [], [2, 3], [3, 2], [4, 5]]
# The shortcut is once the first input and once the last, so no order of exploring gets lucky.
SHORTCUTS = [[], [0], [1], [2], [1, 3], [4], [5], [6, 4]]
REPEATED = [[], [0, 0], [], [1, 2, 1]]


def fixed(name: str, about: str, **values: float) -> Family:
    return Family(name, about=about, draw=lambda: values, cases=1, differences=False)


def ordered(name: str, about: str, gap: float, **options: object) -> Family:
    return Family(name, about=about, draw=lambda b: {"a": b + gap}, **options)


def grown(core: list, rng: np.random.Generator) -> list:
    """`core` with one or two more nodes on top, which share nothing."""
    inputs = list(core)
    for _ in range(rng.integers(1, 3)):
        top = len(inputs) - 1
        inputs += [[], rng.permutation([top, top + 1]).tolist()]
    return inputs


def graphs(name: str, about: str, core: list, cases: int = 1, **options: object) -> Family:
    def draw(rng: np.random.Generator) -> dict:
        return {"inputs": grown(core, rng)}

    return Family(name, about=about, draw=draw, cases=cases, **options)


def exactly(name: str, about: str, inputs: list, changes: dict, **options: object) -> Family:
    return Family(name, about=about, draw=lambda: {"inputs": inputs, **changes}, cases=1, **options)


def evaluate(inputs: list, weights: list, offsets: np.ndarray) -> np.ndarray:
    """Every node's value. Its offset is added last, so the two have the same gradient."""
    values = offsets.copy()
    for i, sources in enumerate(inputs):
        values[i] += operation(weights[i], values[sources])
    return values


def operation(w: np.ndarray, operands: np.ndarray) -> float:
    # Its slopes are never near 0, so a mistake deep in the graph still shows.
    return w @ (2 * operands + np.sin(operands))


def local_rule(w: np.ndarray, calls: int) -> object:
    names = ", ".join("abc"[: len(w)])
    slopes = f"w * (2 + np.cos(np.array([{names}], float)))"
    text = f"lambda dout, {names}: tuple((dout * {slopes}).tolist())"
    return formula(text, limit=calls, w=w) if len(w) else None


def fill(
    inputs: list, calls: int, stale: bool, leaves: float | None, cut: bool, rng: np.random.Generator
) -> dict:
    """Values, rules and earlier gradients for a graph. `leaves` is one value for every leaf, and
    `cut` gives the output a slope of 0 towards its first input."""
    weights = [rng.uniform(0.3, 0.6, len(s)) * rng.choice([-1, 1], len(s)) for s in inputs]
    weights[-1][:1] *= not cut
    offsets = rng.standard_normal(len(inputs)) if leaves is None else np.full(len(inputs), leaves)
    return {
        "weights": weights,
        "nodes": offsets,
        "values": evaluate(inputs, weights, offsets),
        "rules": [local_rule(w, calls) for w in weights],
        "grads": rng.uniform(1, 2, len(inputs)) * stale,
    }


def ordinary(rng: np.random.Generator) -> dict:
    return {"inputs": grown(TREE, rng), "calls": 1, "stale": False, "leaves": None, "cut": False}


def program(name: str, about: str, text: str, **options: object) -> Family:
    return Family(name, about=about, draw=lambda: {"text": text}, cases=1, **options)


EQUAL_VALUES = exactly("equal_values", "different nodes with equal values", TREE, {"leaves": 1.0})
GRAPHS = [
    Family("distinct", about="graphs in which no node is shared", general=True),
    graphs("diamond", "a graph with a diamond", DIAMOND, general=True),
    graphs("shortcuts", "a graph with paths of unequal length", SHORTCUTS, 2, general=True),
    graphs("deep", "a chain of many nodes", [[], *([n] for n in range(34))], differences=False),
    graphs("repeated", "a node that is used twice by the same operation", REPEATED),
    exactly("leaf", "an output that is itself a leaf", [[]], {}),
    EQUAL_VALUES,
    exactly("second_call", "a second call on one graph", DIAMOND, {"calls": 2}, kind="mutation"),
]


EXERCISES = [
    Exercise(
        "multiply_backward",
        shapes=SCALARS,
        families=[
            fixed("a_zero", "an a of 0", a=0.0),
            fixed("b_zero", "a b of 0", b=0.0),
            ordered("equal", "equal inputs", 0.0, cases=1),
            Family(
                "huge",
                about="very large inputs",
                draw=lambda rng: {"a": rng.uniform(2e12, 9e12), "b": -rng.uniform(2e12, 9e12)},
                cases=1,
                kind="numerical",
                differences=False,
            ),
        ],
        returns=SHARES,
        forward=lambda a, b: a * b,
        upstream="dout",
    ),
    Exercise(
        "divide_backward",
        shapes=SCALARS,
        draw=lambda rng: {"b": float(rng.uniform(1.3, 3) * rng.choice([-1, 1]))},
        families=[
            Family("positive", about="a positive b", draw=lambda b: {"b": abs(b)}, general=True),
            Family("negative", about="a negative b", draw=lambda b: {"b": -abs(b)}, general=True),
            fixed("a_zero", "an a of 0", a=0.0),
            Family(
                "near_zero",
                about="a b very close to 0",
                draw=lambda b: {"b": b * 1e-7},
                cases=1,
                kind="numerical",
                differences=False,
            ),
        ],
        returns=SHARES,
        forward=lambda a, b: a / b,
        upstream="dout",
    ),
    Exercise(
        "maximum_backward",
        shapes=SCALARS,
        valid=lambda dout: abs(dout) > 0.1,
        families=[
            Family("distinct", valid=lambda a, b: abs(a - b) > 0.01),
            Family(
                "a_larger",
                about="an a that is larger than b, both negative",
                draw=lambda b: {"a": -abs(b) - 0.1, "b": -abs(b) - 1, "dout": abs(b) + 2},
                cases=1,
                general=True,
            ),
            Family(
                "b_larger",
                about="a b that is larger than a, both positive",
                draw=lambda a: {"a": abs(a) + 0.1, "b": abs(a) + 1, "dout": abs(a) + 2},
                cases=1,
                general=True,
            ),
            ordered("tie", "equal inputs", 0.0, kind="kink", differences=False),
            ordered("just_above", "an a just above b", 1e-10, kind="numerical", differences=False),
        ],
        # One of the two shares is always 0, so they are judged together.
        derive=lambda a, b: {"pair": [a, b]},
        returns={"shares": "pair"},
        forward=lambda pair: max(pair),
        upstream="dout",
    ),
    Exercise(
        "input_gradients",
        points=2,
        shapes={"dout": ""},
        draw=ordinary,
        derive=fill,
        families=[
            exactly("one_input", "a node with one input", [[], [0], [1]], {}),
            exactly("three_inputs", "a node with three inputs", TREE, {}),
            exactly("repeated", "an input that is repeated", REPEATED, {}, kind="accumulation"),
            exactly("squared", "one node as both inputs", [[], [0, 0]], {}, kind="accumulation"),
            exactly("leaf", "a leaf", [[]], {}, differences=False),
            exactly("stale", "nodes whose grad is not 0", DIAMOND, {"stale": True}),
            exactly("zeros", "nodes whose value is 0", TREE, {"leaves": 0.0}),
            EQUAL_VALUES,
        ],
        call="run_one_node",
        view="per_node",
        returns={"received": "values"},
        forward=lambda inputs, weights, values: operation(weights[-1], values[inputs[-1]]),
        upstream="dout",
    ),
    Exercise(
        "count_uses",
        points=2,
        draw=ordinary,
        derive=fill,
        families=GRAPHS,
        call="run_count",
        view="per_node",
        returns=["uses"],
    ),
    Exercise(
        "topological_order",
        points=3,
        draw=ordinary,
        derive=fill,
        families=GRAPHS,
        call="run_order",
        view="order_facts",
        returns=["order"],
    ),
    Exercise(
        "backward",
        points=4,
        draw=ordinary,
        derive=fill,
        families=[
            *GRAPHS,
            exactly("stale", "nodes whose grad is not 0 at the start", DIAMOND, {"stale": True}),
            exactly("cut", "a grad that has to become 0", DIAMOND, {"stale": True, "cut": True}),
        ],
        call="run_sweep",
        returns={"grad": "nodes"},
        forward=lambda inputs, weights, nodes: evaluate(inputs, weights, nodes)[-1],
    ),
    Exercise(
        "gradient",
        points=2,
        sizes={"n": [3, 4, 5]},
        shapes={"x": "n"},
        draw=lambda: {"text": "sum(v[i - 1] * v[i] * (i + 1) for i in range(len(v)))"},
        derive=lambda text: {"f": formula(f"lambda v: {text}", limit=1)},
        families=[
            program("unused", "an f that ignores some entries", "v[2] * v[2] + v[1]"),
            program("itself", "an f that returns one of its inputs", "v[1]"),
            Family(
                "equal_entries",
                about="an x with equal entries",
                draw=lambda x: {"x": np.full(x.shape, x[0])},
                cases=1,
            ),
            Family(
                "integers",
                about="an x that holds integers",
                draw=lambda n, rng: {"x": rng.integers(1, 6, n), "text": "v[0] * v[1] * 0.13"},
                cases=1,
                kind="unstable",
                differences=False,
            ),
        ],
        returns={"grad": "x"},
        forward=lambda f, x: f(x),
    ),
]
