"""How the exercises of `transformer` are graded."""

from collections.abc import Callable

import numpy as np

from chaingrade.assignment import Exercise, Family


def beyond_differences(draw: Callable) -> Family:
    """Inputs on which finite differences break down and the formula does not."""
    about = "inputs of extreme size"
    return Family("analytic", about=about, draw=draw, cases=1, kind="numerical", differences=False)


def tamed(**matrices: np.ndarray) -> dict:
    """Scaled so that, at any size, they saturate nothing that follows them."""
    return {name: matrix / np.sqrt(len(matrix)) for name, matrix in matrices.items()}


def ample_eps(rng: np.random.Generator) -> dict:
    """Large enough for a misplaced or forgotten eps to show."""
    return {"eps": rng.uniform(0.2, 0.6)}


def block_params(rng: np.random.Generator, D: int) -> dict:
    F = D - 1 if D % 2 else D + 1
    shapes = {**dict.fromkeys(["Wq", "Wk", "Wv", "Wo"], (D, D)), "W1": (D, F), "W2": (F, D)}
    matrices = tamed(**{name: rng.standard_normal(shape) for name, shape in shapes.items()})
    biases = {"b1": rng.standard_normal(F), "b2": rng.standard_normal(D)}
    gains = {name: rng.uniform(0.5, 1.5, D) for name in ("gain1", "gain2")}
    order = ["gain1", "Wq", "Wk", "Wv", "Wo", "gain2", "W1", "b1", "W2", "b2"]
    return {"params": {name: (matrices | biases | gains)[name] for name in order}, **ample_eps(rng)}


def tiny_first_layer(params: dict) -> dict:
    """The same function, with W1 far smaller than a finite difference's step."""
    return {"params": params | {"gain2": 1e7 * params["gain2"], "W1": 1e-7 * params["W1"]}}


def offset_scores(name: str, about: str, offsets: list) -> Family:
    """Adds about offsets[j] to every query's score for key j, in the first of two heads."""

    def draw(Q: np.ndarray, K: np.ndarray) -> dict:
        Q[..., 0], K[..., 0] = np.sqrt(3), offsets
        return {"Q": Q, "K": K}

    sizes = {"T": len(offsets), "H": 2, "D": 6}
    return Family(name, about=about, sizes=sizes, draw=draw, cases=1, kind="unstable")


def uneven_scoring(rng: np.random.Generator, N: int, T: int, C: int) -> dict:
    """The first sequence has one scored position and the last has all but one, with a gap."""
    scored = rng.random((N, T)) < 0.5
    scored[0] = False
    scored[-1] = np.arange(T) != 1
    scored[:, -1] = True
    targets = (rng.integers(C) + np.arange(N)[:, None] + np.arange(T)) % C
    return {"scored": scored, "targets": rng.permutation(C)[targets]}


def token_loss(logits: np.ndarray, targets: np.ndarray, scored: np.ndarray) -> float:
    of_targets = np.take_along_axis(logits, targets[..., None], axis=2)[..., 0]
    return np.mean((np.logaddexp.reduce(logits, axis=2) - of_targets)[scored])


def far_positions(logits: np.ndarray, T: int) -> dict:
    return {"logits": logits + 2000 * (-1) ** np.arange(T)[:, None]}


def with_sizes(name: str, general: bool = False, **sizes: int) -> Family:
    """These sizes differ from those in HEADS. A name with = in it explains itself."""
    return Family(name, sizes=sizes, general=general, cases=1, differences=sizes.get("T") != 1)


# H must divide D, and answers in plain loops must stay quick, so these sizes are not left free.
HEADS = {"N": 3, "T": 4, "H": 2, "D": 10}
HEAD_FAMILIES = [
    with_sizes("N=2, T=5, H=4, D=12", general=True, N=2, T=5, H=4, D=12),
    with_sizes("square", general=True, T=3, H=3, D=9),
    # Small enough to print as the failing example.
    with_sizes("N=1", N=1, T=2, D=4),
    with_sizes("T=1", T=1),
    with_sizes("H=1", H=1, D=5),
    with_sizes("H=D", H=5, D=5),
    with_sizes("T=40", N=1, T=40, D=4),
]
QKV = {"Q": "N T D", "K": "N T D", "V": "N T D"}
SQUARES = {"Wq": "D D", "Wk": "D D", "Wv": "D D", "Wo": "D D"}
# GELU's slope is often written with its constants rounded. The erf form is still well outside this.
ROUNDED_GELU = 1e-4
# That rounding stays behind in a sum that nearly cancels, such as a small bias's gradient.
CANCELLING_SUM = 5e-4

EXERCISES = [
    Exercise(
        "residual_backward",
        points=2,
        shapes={"dout": "N D", "x": "N D", "W": "D D"},
        draw=lambda W: tamed(W=W),
        returns={"dx": "x", "dW": "W"},
        forward=lambda x, W: x + np.tanh(x @ W),
        upstream="dout",
        families=[beyond_differences(lambda x, W: {"x": 1e7 * x, "W": 1e-7 * W})],
    ),
    Exercise(
        "gelu_backward",
        points=2,
        shapes={"dout": "N T D", "x": "N T D"},
        returns={"dx": "x"},
        forward=lambda gelu, x: gelu(x),
        upstream="dout",
        rtol=ROUNDED_GELU,
        families=[
            Family(
                "vector",
                about="an array with one axis",
                draw=lambda dout, x: {"dout": dout.ravel(), "x": x.ravel()},
                cases=1,
            ),
            Family(
                "zero_and_far",
                about="inputs at 0 or far from it",
                draw=lambda x: {"x": np.resize([0.0, -40, 40, -6, 6], x.shape)},
                cases=1,
                kind="unstable",
            ),
            beyond_differences(lambda x: {"x": 1e10 * np.tanh(x)}),
        ],
    ),
    Exercise(
        "mlp_backward",
        points=3,
        shapes={"dout": "N T M", "x": "N T D", "W1": "D F", "b1": "F", "W2": "F M", "b2": "M"},
        draw=lambda W1: tamed(W1=W1),
        returns={"dx": "x", "dW1": "W1", "db1": "b1", "dW2": "W2", "db2": "b2"},
        order=["db2", "dW2", "db1", "dW1", "dx"],
        forward=lambda mlp, x, W1, b1, W2, b2: mlp(x, W1, b1, W2, b2),
        upstream="dout",
        rtol=ROUNDED_GELU,
        atol=CANCELLING_SUM,
        families=[beyond_differences(lambda x, W1: {"x": 1e7 * x, "W1": 1e-7 * W1})],
    ),
    Exercise(
        "rms_norm_backward",
        points=3,
        shapes={"dout": "N T D", "x": "N T D", "gain": "D"},
        draw=ample_eps,
        returns={"dx": "x", "dgain": "gain"},
        order=["dgain", "dx"],
        forward=lambda rms_norm, x, gain, eps: rms_norm(x, gain, eps),
        upstream="dout",
        families=[
            Family(
                "zeros",
                about="a position whose features are all 0",
                draw=lambda x, T: {"x": x * (np.arange(T) > 0)[:, None]},
                cases=1,
            ),
            beyond_differences(lambda x, eps: {"x": 1e-7 * x, "eps": 1e-14 * eps}),
        ],
    ),
    Exercise(
        "split_heads",
        points=2,
        shapes={"features": "N T H E"},
        derive=lambda features, N, T: {"x": features.reshape(N, T, -1)},
        returns=["heads"],
    ),
    Exercise(
        "merge_heads",
        shapes={"heads": "N H T E"},
        returns=["merged"],
    ),
    Exercise(
        "attend",
        points=3,
        shapes=QKV,
        sizes=HEADS,
        returns=["out", "P"],
        order=["P", "out"],
        families=[
            *HEAD_FAMILIES,
            offset_scores("future_ahead", "large scores in the future", [1000, 1001, 3000, 3001]),
            offset_scores("far_below", "scores near -4000", [-4000, -4001, -3999]),
            Family(
                "zero_scores",
                about="scores that are exactly 0",
                draw=lambda Q: {"Q": 0 * Q},
                cases=1,
            ),
        ],
    ),
    Exercise(
        "attend_backward",
        points=4,
        shapes={"dout": "N T D", **QKV},
        sizes=HEADS,
        derive=lambda attend, Q, K, V, H: {"P": attend(Q, K, V, H)[1]},
        returns={"dQ": "Q", "dK": "K", "dV": "V"},
        order=["dV", "dQ", "dK"],
        forward=lambda attend, Q, K, V, H: attend(Q, K, V, H)[0],
        upstream="dout",
        families=[
            *HEAD_FAMILIES,
            beyond_differences(lambda Q, K, V: {"Q": 1e-7 * Q, "K": 1e7 * K, "V": 1e7 * V}),
        ],
        equivalent={
            f"dproduct = dS / np.sqrt({name}.shape[2] // H)": "It has the shape of Q."
            for name in ("dout", "K", "V")
        },
    ),
    Exercise(
        "self_attention_backward",
        points=4,
        shapes={"dout": "N T D", "x": "N T D", **SQUARES},
        sizes=HEADS,
        draw=lambda Wq, Wk: tamed(Wq=Wq, Wk=Wk),
        returns={"dx": "x", "dWq": "Wq", "dWk": "Wk", "dWv": "Wv", "dWo": "Wo"},
        order=["dWo", "dWv", "dWq", "dWk", "dx"],
        forward=lambda self_attention, x, Wq, Wk, Wv, Wo, H: self_attention(x, Wq, Wk, Wv, Wo, H),
        upstream="dout",
        families=[
            *HEAD_FAMILIES,
            beyond_differences(lambda Wq, Wk: {"Wq": 1e-7 * Wq, "Wk": 1e7 * Wk}),
        ],
    ),
    Exercise(
        "block_backward",
        points=5,
        shapes={"dout": "N T D", "x": "N T D"},
        sizes=HEADS,
        draw=block_params,
        derive=lambda block, x, params, H, eps: {"mid": block(x, params, H, eps)[1]},
        returns={"dx": "x", "grads": "params"},
        forward=lambda block, x, params, H, eps: block(x, params, H, eps)[0],
        upstream="dout",
        rtol=ROUNDED_GELU,
        atol=CANCELLING_SUM,
        families=[*HEAD_FAMILIES, beyond_differences(tiny_first_layer)],
    ),
    Exercise(
        "token_loss_backward",
        points=3,
        shapes={"logits": "N T C"},
        draw=uneven_scoring,
        returns={"dlogits": "logits"},
        forward=token_loss,
        families=[
            Family("C=1", cases=0),
            Family("far", about="logits near ±2000", draw=far_positions, cases=1, kind="unstable"),
            beyond_differences(
                lambda logits, targets, C: {"logits": logits + 1e9 * np.eye(C)[targets - 1]}
            ),
        ],
    ),
]
