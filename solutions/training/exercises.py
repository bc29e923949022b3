"""How the exercises of `training` are graded."""

import numpy as np

from chaingrade.assignment import Exercise, Family

NO_DISTINCT = Family("distinct", cases=0)
# Two arrays share a shape, so that state which is kept by shape gets mixed up.
SHAPES = [(2, 3), (3,), (2, 3)]
# Lets a right answer add 1e-6 to the norm that it divides by, as PyTorch does.
CLIPPING_RTOL = 1e-4


def arrays(rng: np.random.Generator, shapes: list, scale: float = 1) -> list:
    return [scale * rng.normal(size=shape) for shape in shapes]


def weights(rng: np.random.Generator, widths: list) -> list:
    shapes = [shape for D, M in zip(widths, widths[1:]) for shape in [(D, M), (M,)]]
    return arrays(rng, shapes, 0.6)


def earlier_batch(rng: np.random.Generator, x: np.ndarray, dout: np.ndarray) -> dict:
    """A batch that goes through first, to expose whatever a layer keeps for too long."""
    return {"earlier_x": rng.normal(size=x.shape), "earlier_dout": rng.normal(size=dout.shape)}


def both_signs(rng: np.random.Generator, x: np.ndarray) -> dict:
    """Entries of both signs, away from the kink."""
    signs = rng.permutation((-1.0) ** np.arange(x.size)).reshape(x.shape)
    return {"x": signs * (np.abs(x) + 0.01)}


def network(name: str, about: str, samples: int, widths: list, general: bool = False) -> Family:
    def draw(rng: np.random.Generator) -> dict:
        x, dout = arrays(rng, [(samples, widths[0]), (samples, widths[-1])])
        return {"params": weights(rng, widths), "x": x, "dout": dout}

    return Family(name, about=about, draw=draw, cases=1, general=general)


def clipping(name: str, about: str, shapes: list, excess: float, **options) -> Family:
    """Gradients whose global norm is `excess` times the limit, shared equally by the arrays."""

    def draw(rng: np.random.Generator) -> dict:
        max_norm = rng.uniform(2, 3)
        length = excess * max_norm / np.sqrt(len(shapes))
        grads = [length * grad / np.linalg.norm(grad) for grad in arrays(rng, shapes)]
        return {"grads": grads, "max_norm": max_norm}

    return Family(name, about=about, draw=draw, cases=1, **options)


def stepping(
    name: str,
    about: str,
    steps: int,
    shapes: list = SHAPES,
    scale: float = 1,
    general: bool = False,
    **settings: float,
) -> Family:
    def draw(rng: np.random.Generator) -> dict:
        history = [arrays(rng, shapes, scale) for _ in range(steps)]
        return {"params": arrays(rng, shapes), "steps": history, **settings}

    return Family(name, about=about, draw=draw, cases=1, general=general)


def with_a_pause(rng: np.random.Generator) -> dict:
    steps = [arrays(rng, SHAPES, scale) for scale in (1, 0, 1)]
    return {"params": arrays(rng, SHAPES), "steps": steps}


def shuffled(rng: np.random.Generator, samples: int) -> np.ndarray:
    """One long cycle, so that no sample stays in place and the inverse order is another one."""
    cycle = rng.permutation(samples)
    return np.roll(cycle, 1)[np.argsort(cycle)]


def dealing(name: str, about: str, samples: int, batch_size: int, general: bool = False) -> Family:
    def draw(rng: np.random.Generator) -> dict:
        return {
            "x": rng.normal(size=(samples, 2)),
            "y": rng.permutation(samples),
            "order": shuffled(rng, samples),
            "batch_size": batch_size,
        }

    return Family(name, about=about, draw=draw, general=general)


def epoch(
    name: str, about: str, samples: int, batch_size: int, max_norm: float, general: bool = False
) -> Family:
    def draw(rng: np.random.Generator) -> dict:
        return {
            "params": weights(rng, [2, 4, 3]),
            "x": rng.normal(size=(samples, 2)),
            "y": rng.permutation(np.arange(samples) % 3),
            "order": shuffled(rng, samples),
            "batch_size": batch_size,
            "max_norm": max_norm,
            "lr": rng.uniform(0.2, 0.4),
        }

    return Family(name, about=about, draw=draw, cases=2 if general else 1, general=general)


NETWORKS = [
    NO_DISTINCT,
    network("two_layers", "networks of two affine layers", 5, [3, 4, 2], general=True),
    network("equal_widths", "deep networks of equal widths", 3, [3] * 5, general=True),
    network("many_layers", "networks of twelve affine layers", 2, [3, 2] * 6 + [3]),
    network("one_layer", "a list of one layer", 4, [2, 3]),
    network("one_sample", "batches of one sample", 1, [2, 4, 3]),
]
STEPS = [
    NO_DISTINCT,
    stepping("few_steps", "three steps on several arrays", 3, general=True),
    stepping("one_array", "four steps on one array", 4, [(3,)], general=True),
    stepping("first_step", "the first step", 1),
    stepping("many_steps", "forty steps", 40, [(2,)]),
    stepping("more_axes", "arrays of one entry or of three axes", 2, [(1,), (2, 1, 3)]),
    stepping("no_gradient", "gradients that are all zero", 2, scale=0),
    Family("pause", about="a zero gradient between two others", draw=with_a_pause, cases=1),
]

EXERCISES = [
    Exercise(
        "Affine",
        points=2,
        shapes={"W": "D M", "b": "M", "x": "N D", "dout": "N M"},
        derive=earlier_batch,
        run="""
            layer = Affine(2 * W, 2 * b)
            layer.forward(earlier_x)
            layer.backward(earlier_dout)
            for param in layer.params():  # as an optimiser would
                param /= 2
            out = layer.forward(x)
            Affine(-W, -b).forward(earlier_x)  # another layer
            dx = layer.backward(dout)
        """,
        returns={"out": None, "dx": "x", "layer.dW": "W", "layer.db": "b"},
        upstream="dout",
        families=[
            Family(
                "analytic",
                about="very large inputs",
                draw=lambda x: {"x": 1e9 * x},
                cases=1,
                kind="numerical",
                differences=False,
            )
        ],
    ),
    Exercise(
        "ReLU",
        points=2,
        shapes={"x": "N D", "dout": "N D"},
        draw=both_signs,
        run="""
            layer = ReLU()
            layer.forward(-x)  # an earlier batch
            out = layer.forward(x)
            ReLU().forward(-x)  # another layer
            dx = layer.backward(dout)
        """,
        returns={"out": None, "dx": "x"},
        upstream="dout",
        families=[
            Family(
                "at_zero",
                about="inputs that are exactly 0",
                draw=lambda x: {"x": np.maximum(x, 0)},
                cases=1,
                kind="kink",
                differences=False,
            ),
            Family(
                "analytic",
                about="inputs very close to 0",
                draw=lambda x: {"x": 1e-9 * x},
                cases=1,
                kind="numerical",
                differences=False,
            ),
            Family("large", about="large inputs", draw=lambda x: {"x": 1e3 * x}, cases=1),
        ],
    ),
    Exercise(
        "Sequential",
        points=3,
        derive=earlier_batch,
        run="""
            model = Sequential(make_layers(params, Tanh))
            model.forward(earlier_x)
            model.backward(earlier_dout)
            out = model.forward(x)
            dx = model.backward(dout)
        """,
        returns={"out": None, "dx": "x", "model.grads()": "params"},
        upstream="dout",
        families=NETWORKS,
    ),
    Exercise("he_init", points=2, shapes={"noise": "D M"}, returns=["W"]),
    Exercise(
        "gradient_sizes",
        points=2,
        run="sizes = gradient_sizes(make_layers(params, Tanh), x, dout)",
        returns=["sizes"],
        families=NETWORKS,
    ),
    Exercise(
        "clip_gradients",
        points=2,
        returns=["clipped"],
        rtol=CLIPPING_RTOL,
        families=[
            NO_DISTINCT,
            clipping("far_over", "gradients far over the limit", SHAPES, 7, general=True),
            clipping("one_array", "a list of one array", [(3, 3)], 2.5, general=True),
            clipping("just_over", "arrays that are over the limit only together", SHAPES, 1.05),
            clipping("under", "gradients under the limit", SHAPES, 0.9),
            clipping("more_axes", "arrays of one entry or of three axes", [(1,), (2, 2, 3)], 3),
            clipping("zero", "gradients that are all zero", SHAPES, 0, kind="unstable"),
        ],
    ),
    Exercise(
        "Momentum",
        points=3,
        draw=lambda rng: {"lr": rng.uniform(0.1, 0.3), "beta": rng.uniform(0.55, 0.85)},
        run="""
            optimiser = Momentum(list(params), lr, beta)
            other = Momentum([-param for param in params], lr, beta)
            other.step([-grad for grad in steps[0]])
            for grads in steps:
                optimiser.step(grads)
        """,
        returns=["params"],
        families=[*STEPS, stepping("no_momentum", "a beta of 0", 3, beta=0.0)],
    ),
    Exercise(
        "Adam",
        points=4,
        # So large an eps shows where it was added.
        draw=lambda rng: {
            "lr": rng.uniform(0.1, 0.3),
            "beta1": rng.uniform(0.55, 0.7),
            "beta2": rng.uniform(0.8, 0.95),
            "eps": rng.uniform(0.02, 0.05),
        },
        run="""
            optimiser = Adam(list(params), lr, beta1, beta2, eps)
            other = Adam([-param for param in params], lr, beta1, beta2, eps)
            other.step([-grad for grad in steps[0]])
            for grads in steps:
                optimiser.step(grads)
        """,
        returns=["params"],
        families=[
            *STEPS,
            stepping(
                "usual",
                "tiny gradients with the usual settings",
                3,
                scale=1e-7,
                beta1=0.9,
                beta2=0.999,
                eps=1e-8,
            ),
        ],
    ),
    Exercise(
        "minibatches",
        points=2,
        run="batches = list(minibatches(x, y, order, batch_size))",
        returns=["batches"],
        families=[
            NO_DISTINCT,
            dealing("short_last", "a short last batch", 10, 4, general=True),
            dealing("even", "samples that fill every batch", 6, 2),
            dealing("one_left", "a last batch of one sample", 5, 4),
            dealing("singles", "a batch_size of 1", 3, 1),
            dealing("oversized", "a batch_size larger than N", 4, 9),
        ],
    ),
    Exercise(
        "train_epoch",
        points=4,
        run="""
            model = Sequential(make_layers(params, Tanh))
            optimiser = Momentum(model.params(), lr)
            loss = train_epoch(model, optimiser, x, y, order, batch_size, max_norm)
        """,
        returns=["params", "loss"],
        rtol=CLIPPING_RTOL,
        families=[
            NO_DISTINCT,
            epoch("clipped", "gradients over the limit", 8, 3, 0.1, general=True),
            epoch("unclipped", "gradients under the limit", 7, 5, 100.0, general=True),
            epoch("even", "samples that fill every batch", 6, 2, 0.5),
            epoch("oversized", "a batch_size larger than N", 4, 9, 100.0),
        ],
    ),
]
