"""How the exercises of `attention` are graded."""

import numpy as np

from chaingrade.assignment import Exercise, Family
from chaingrade.assignment.declare import ByName


def beyond_differences(draw: ByName) -> Family:
    """Inputs on which rounding ruins finite differences and spares the formula."""
    about = "very large inputs"
    return Family("analytic", about=about, draw=draw, cases=1, kind="numerical", differences=False)


def repeating_ids(rng: np.random.Generator, N: int, T: int, vocab_size: int) -> dict:
    """Token 0 repeats within a sequence and across sequences, and the last token occurs too."""
    ids = rng.integers(vocab_size, size=(N, T))
    ids[-1, -1] = vocab_size - 1
    ids[0, 0] = ids[0, -1] = ids[-1, 0] = 0
    return {"ids": ids}


def unsaturated(Wx: np.ndarray, Wh: np.ndarray) -> dict:
    return {"Wx": 0.4 * Wx, "Wh": 0.4 * Wh}


def offset_scores(name: str, about: str, offsets: list) -> Family:
    """Adds about offsets[j] to every query's score for key j."""

    def draw(Q: np.ndarray, K: np.ndarray, D: int) -> dict:
        queries, keys = Q.copy(), K.copy()
        queries[..., 0], keys[..., 0] = np.sqrt(D), offsets
        return {"Q": queries, "K": keys}

    sizes = {"T": len(offsets), "D": 3}
    return Family(name, about=about, sizes=sizes, draw=draw, cases=1, kind="unstable")


# Plain loops over every pair of positions, or every triple, must stay quick.
LONG_SEQUENCE = Family("long T", sizes={"N": 1, "T": 34}, cases=1)
LARGE_INPUT = beyond_differences(lambda x, Wx: {"x": 1e7 * x, "Wx": 1e-7 * Wx})

EXERCISES = [
    Exercise(
        "embedding_backward",
        points=2,
        shapes={"dout": "N T D", "table": "vocab_size D"},
        sizes={"vocab_size": [8, 9]},
        draw=repeating_ids,
        returns={"dtable": "table"},
        forward=lambda table, ids: table[ids],
        upstream="dout",
        families=[
            Family(
                "unused_tokens",
                about="tokens that never occur",
                draw=lambda ids: {"ids": ids % 3 + 2},
                cases=1,
            )
        ],
    ),
    Exercise(
        "batched_matmul_backward",
        points=2,
        shapes={"dout": "N I K", "A": "N I J", "B": "N J K"},
        returns={"dA": "A", "dB": "B"},
        forward=lambda A, B: A @ B,
        upstream="dout",
        families=[beyond_differences(lambda A: {"A": 1e9 * A})],
    ),
    Exercise(
        "projection_backward",
        points=2,
        shapes={"dout": "N T M", "X": "N T D", "W": "D M"},
        returns={"dX": "X", "dW": "W"},
        forward=lambda X, W: X @ W,
        upstream="dout",
        families=[beyond_differences(lambda X: {"X": 1e9 * X})],
    ),
    Exercise(
        "rnn_step_backward",
        points=3,
        shapes={"dh_next": "N H", "x": "N D", "h_prev": "N H", "Wx": "D H", "Wh": "H H", "b": "H"},
        draw=lambda h_prev, Wx, Wh: {"h_prev": np.tanh(h_prev), **unsaturated(Wx, Wh)},
        derive=lambda rnn_step, x, h_prev, Wx, Wh, b: {"h_next": rnn_step(x, h_prev, Wx, Wh, b)},
        returns={"dx": "x", "dh_prev": "h_prev", "dWx": "Wx", "dWh": "Wh", "db": "b"},
        forward=lambda rnn_step, x, h_prev, Wx, Wh, b: rnn_step(x, h_prev, Wx, Wh, b),
        upstream="dh_next",
        families=[LARGE_INPUT],
    ),
    Exercise(
        "rnn_backward",
        points=4,
        shapes={"dh": "N T H", "x": "N T D", "h0": "N H", "Wx": "D H", "Wh": "H H", "b": "H"},
        sizes={"T": [4, 5]},
        draw=lambda h0, Wx, Wh: {"h0": np.tanh(h0), **unsaturated(Wx, Wh)},
        derive=lambda rnn, x, h0, Wx, Wh, b: {"h": rnn(x, h0, Wx, Wh, b)},
        returns={"dx": "x", "dh0": "h0", "dWx": "Wx", "dWh": "Wh", "db": "b"},
        forward=lambda rnn, x, h0, Wx, Wh, b: rnn(x, h0, Wx, Wh, b),
        upstream="dh",
        families=[
            Family(
                "many_steps",
                about="a sequence of 34 steps",
                sizes={"N": 2, "T": 34, "D": 2, "H": 3},
                cases=1,
            ),
            Family("one_step", about="sequences of one step", sizes={"T": 1}, cases=1),
            LARGE_INPUT,
        ],
    ),
    Exercise(
        "causal_weights",
        points=3,
        shapes={"Q": "N T D", "K": "N T D"},
        returns=["P"],
        families=[
            LONG_SEQUENCE,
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
        "attention_backward",
        points=5,
        shapes={"dout": "N T M", "Q": "N T D", "K": "N T D", "V": "N T M"},
        derive=lambda causal_weights, Q, K: {"P": causal_weights(Q, K)},
        returns={"dQ": "Q", "dK": "K", "dV": "V"},
        order=["dV", "dQ", "dK"],
        forward=lambda causal_weights, Q, K, V: causal_weights(Q, K) @ V,
        upstream="dout",
        families=[
            LONG_SEQUENCE,
            Family("T=1", sizes={"T": 1}, cases=1, differences=False),
            beyond_differences(lambda Q, K, V: {"Q": 1e-7 * Q, "K": 1e7 * K, "V": 1e7 * V}),
        ],
        equivalent={"dproduct = dS / np.sqrt(K.shape[2])": "Q and K have one shape."},
    ),
]
