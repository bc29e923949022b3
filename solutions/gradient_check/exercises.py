"""How the gradient_check lesson is graded."""

import numpy as np

from chaingrade.assignment import Exercise, Family, formula

# Every entry costs two calls, so the arrays stay small.
SMALL = {"R": [2, 3], "C": [4, 5]}
SIGNS = np.array([1.0, -1.0])
# The first term ties the entries together, so a point that is not restored changes later slopes.
COUPLED = "lambda x: np.sin(np.sum(w * x)) + np.sum(w * np.exp(x / 2))"


def coupled(x: np.ndarray, rng: np.random.Generator, limit: int | None = None) -> dict:
    w = rng.uniform(0.4, 1, x.shape) * rng.choice([-1, 1], x.shape)
    return {"f": formula(COUPLED, limit=limit, w=w)}


def shaped(name: str, about: str, shape: tuple, *arrays: str) -> Family:
    def draw(rng: np.random.Generator) -> dict:
        return {array: rng.standard_normal(shape) for array in arrays}

    return Family(name, about=about, draw=draw, cases=1)


def other_axes(*arrays: str) -> list[Family]:
    return [
        shaped("one_axis", "arrays with one axis", (5,), *arrays),
        shaped("many_entries", "arrays with many entries", (35,), *arrays),
        shaped("four_axes", "arrays with four axes", (2, 1, 3, 2), *arrays),
    ]


LARGE_STEP = Family(
    "large_step",
    about="a large step h",
    draw=lambda rng: {"h": rng.uniform(0.2, 0.5)},
    general=True,
)
INTEGERS = Family(
    "integers",
    about="an x that holds integers",
    draw=lambda x, rng: {"x": rng.integers(-3, 4, x.shape)},
    cases=1,
    kind="unstable",
)


def layer(x: np.ndarray, dout: np.ndarray, view: str, rng: np.random.Generator) -> dict:
    if view:
        return {"f": formula(view)}
    w = rng.normal(0, 0.4, (*dout.shape, x.size))
    return {"f": formula("lambda x: np.sin(w @ np.ravel(x))", w=w)}


def suspect(x: np.ndarray, bug: str, scale: float, rng: np.random.Generator) -> dict:
    """A function and a claimed gradient, whose entries are all far from 0 and from each other."""
    slopes = rng.permutation(np.linspace(1, 3, x.size)) * rng.choice([-1, 1], x.size)
    w = scale * slopes.reshape(x.shape) * np.exp(-x / 2)
    # The noise fails a tolerance below the stated one on every draw, and not just on some.
    true = w * np.exp(x / 2) * (1 + 3e-9)
    spot = np.arange(x.size).reshape(x.shape) == rng.integers(1, x.size - 1)
    bump = np.linalg.norm(true) / 4
    claims = {
        "none": true,
        "slightly_off": true * 1.001,
        "doubled": true * 2,
        "entry_high": true + bump * spot,
        "entry_low": true - bump * spot,
        "transposed": true.T.copy(),
        "extra_axis": true[None],
        "last_axis": true[..., None],
        "flattened": true.ravel(),
        "nan": np.where(spot, np.nan, true),
    }
    return {"f": formula("lambda x: 2 * np.sum(w * np.exp(x / 2))", w=w), "grad": claims[bug]}


def planted(bug: str, about: str, scale: float = 1.0, name: str = "", **options: object) -> Family:
    values = {"bug": bug, "scale": scale}
    return Family(name or bug, about=about, draw=lambda: values, cases=1, **options)


def with_length(array: np.ndarray, length: float) -> np.ndarray:
    return array * (length / np.linalg.norm(array))


EXERCISES = [
    Exercise(
        "partial_derivative",
        points=2,
        sizes=SMALL,
        shapes={"x": "R C"},
        draw=lambda: {"h": 1e-5},
        derive=lambda x, rng: {**coupled(x, rng), "index": tuple(rng.integers(x.shape).tolist())},
        valid=lambda partial_derivative, f, x, index, h: (
            abs(partial_derivative(f, x, index, h)) > 0.1
        ),
        families=[LARGE_STEP, INTEGERS, *other_axes("x")],
        returns=["slope"],
    ),
    Exercise(
        "numerical_gradient",
        points=3,
        sizes=SMALL,
        shapes={"x": "R C"},
        draw=lambda: {"h": 1e-5},
        derive=lambda x, rng: coupled(x, rng),
        families=[LARGE_STEP, INTEGERS, *other_axes("x")],
        returns=["grad"],
    ),
    Exercise(
        "numerical_backward",
        points=3,
        sizes={"R": [2, 3], "C": 4, "K": 5},
        shapes={"x": "R C", "dout": "R K"},
        draw=lambda: {"h": 1e-5, "view": ""},
        derive=layer,
        families=[
            LARGE_STEP,
            INTEGERS,
            *other_axes("x", "dout"),
            Family(
                "view",
                about="an f that returns a view of its input",
                sizes={"K": 4},
                draw=lambda: {"view": "lambda x: x[::-1]"},
                cases=1,
            ),
        ],
        returns=["dx"],
    ),
    Exercise(
        "relative_error",
        points=2,
        sizes=SMALL,
        shapes={"a": "R C", "b": "R C"},
        families=[
            *other_axes("a", "b"),
            Family(
                "tiny",
                about="very small arrays",
                draw=lambda a, b: {"a": with_length(a, 1e-6), "b": with_length(b, 2e-6)},
                cases=1,
                kind="unstable",
            ),
            Family("a_zero", about="an a that is all zero", draw=lambda a: {"a": 0 * a}, cases=1),
            Family("b_zero", about="a b that is all zero", draw=lambda b: {"b": 0 * b}, cases=1),
            Family(
                "balanced",
                about="arrays whose entries add up to 0",
                draw=lambda a, b: {"a": a[0, 0] * SIGNS, "b": b[0, 0] * SIGNS},
                cases=1,
            ),
            Family(
                "both_zero",
                about="two arrays that are all zero",
                draw=lambda a: {"a": np.zeros(a.shape), "b": np.zeros(a.shape)},
                cases=1,
                kind="unstable",
            ),
        ],
        returns=["error"],
        equivalent={"return np.linalg.norm((b - a)) / size": "A gap is as long either way."},
    ),
    Exercise(
        "directional_check",
        points=2,
        sizes=SMALL,
        shapes={"x": "R C", "grad": "R C", "v": "R C"},
        draw=lambda: {"h": 1e-5},
        derive=lambda x, rng: coupled(x, rng, limit=2),
        valid=lambda directional_check, f, x, grad, v, h: (
            min(map(abs, directional_check(f, x, grad, v, h))) > 0.1
        ),
        families=[LARGE_STEP, *other_axes("x", "grad", "v")],
        returns=["measured", "predicted"],
    ),
    Exercise(
        "gradient_is_right",
        points=4,
        sizes={"R": [2, 3], "C": 4},
        shapes={"x": "R C"},
        draw=lambda: {"bug": "none", "scale": 1.0},
        derive=suspect,
        families=[
            Family("distinct", about="right gradients", general=True),
            shaped("three_axes", "a right gradient with three axes", (2, 3, 2), "x"),
            planted("none", "a right gradient that is huge", scale=1e8, name="huge"),
            planted("doubled", "a tiny gradient that is twice what it should be", scale=1e-8),
            planted("slightly_off", "a gradient that is 0.1% off"),
            planted("slightly_off", "a tiny gradient that is 0.1% off", 1e-7, "tiny_and_off"),
            planted("entry_high", "a gradient with one entry too high", general=True),
            planted("entry_low", "a gradient with one entry too low", general=True),
            planted("transposed", "a transposed square gradient", sizes={"R": 4}, general=True),
            planted("extra_axis", "right values with an extra axis"),
            planted("last_axis", "right values with an extra axis at the end"),
            planted("flattened", "right values along a single axis"),
            planted("nan", "a gradient that holds a NaN"),
        ],
        returns=["verdict"],
    ),
]
