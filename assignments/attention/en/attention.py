"""Replace each "raise NotImplementedError" with your code, then check your work:

    python attention.py                 every exercise
    python attention.py --watch         again each time you save
    python attention.py NAME --hint     a hint; repeat --hint for more
"""

import numpy as np


# # Sequences: from embeddings to attention
#
# A language model reads a sequence of tokens, and must let earlier tokens inform later ones. A
# recurrent network passes a summary along, step by step. Attention lets each position look straight
# back at the ones it needs. You will differentiate both, and your gradients will show why attention
# reaches further back.
#
# **By the end of this lesson you can**
#
# - send gradients back to an embedding table, where tokens repeat;
# - tell a batched matrix product from one with shared weights, and differentiate each;
# - backpropagate through time, and watch a gradient vanish;
# - write scaled dot-product attention with a causal mask, forward and backward;
# - train an attention head that learns where to look.
#
# Do `layers` first. As there, `dout` is the gradient that arrives from above, and `dx` is
# $\partial L/\partial x$, shaped like `x`. Sequences are `(N, T, D)`: $N$ sequences, $T$ positions
# and $D$ features. Plain loops are welcome.


# ## 1. Embeddings
#
# A token is an integer, and an *embedding table* has one row of learnable numbers for each token in
# the vocabulary. The forward pass only looks rows up: `out = table[ids]`.
#
# Take the vocabulary (be, not, or, question, to):
#
# | Position | 0 | 1 | 2 | 3 | 4 | 5 |
# |---|---|---|---|---|---|---|
# | Token | to | be | or | not | to | be |
# | Row read | 4 | 0 | 2 | 1 | 4 | 0 |
#
# An integer cannot be nudged, so `ids` has no gradient. The table has one. How many paths lead to
# the loss from the row for "to"? And from the row for "question"?


def embedding_backward(dout: np.ndarray, ids: np.ndarray, vocab_size: int) -> np.ndarray:
    """Return dtable for out = table[ids].

    ids is (N, T) and holds integers from 0 to vocab_size - 1. A token may occur many times or
    never, and none is special (there is no padding token). dout is (N, T, D), of any finite
    values, and dtable is (vocab_size, D). Do not average.
    Be analytic (no finite differences), and do not overwrite the arguments.
    """
    raise NotImplementedError


# ## 2. Two kinds of product on a batch
#
# On arrays with three axes, `A @ B` is a stack of separate matrix products, one for each `n`:
#
# $$\mathrm{out}_{nik} = \sum_j A_{nij}\,B_{njk}.$$
#
# You know the gradient of one matrix product, so the difficulty is in the axes. Beware of `.T`,
# which reverses **all** of them: it turns `(2, 3, 4)` into `(4, 3, 2)`. When all three sizes are
# equal it raises no error, and quietly mixes up your samples.


def batched_matmul_backward(dout: np.ndarray, A: np.ndarray, B: np.ndarray) -> tuple:
    """Return (dA, dB) for out = A @ B, where out[n] = A[n] @ B[n].

    A and dA are (N, I, J). B and dB are (N, J, K). dout is (N, I, K). Values are finite.
    Be analytic (no finite differences), and do not overwrite the arguments.
    """
    raise NotImplementedError


# A *projection* is also written with `@`, but here every position of every sequence meets the
# **same** matrix:
#
# $$\mathrm{out}_{ntm} = \sum_d X_{ntd}\,W_{dm}.$$
#
# Compare the subscripts of $W$ here with those of $B$ above. What did `layers` teach you about a
# value that is broadcast?


def projection_backward(dout: np.ndarray, X: np.ndarray, W: np.ndarray) -> tuple:
    """Return (dX, dW) for out = X @ W, with one W for all sequences and positions.

    X and dX are (N, T, D). W and dW are (D, M). dout is (N, T, M). Values are finite.
    There is no bias. Do not average.
    Be analytic (no finite differences), and do not overwrite the arguments.
    """
    raise NotImplementedError


# ## 3. One step of a recurrent network
#
# An RNN keeps a *state* $h$, its summary of what it has read so far. Each step mixes that summary
# with one new input:
#
# $$h_\text{next} = \tanh(x\,W_x + h_\text{prev}\,W_h + b).$$
#
# This is an affine layer with two inputs, followed by a tanh. $W_h$ is always square, so the shapes
# cannot tell you whether to transpose it. Only the indices can.


def rnn_step(
    x: np.ndarray, h_prev: np.ndarray, Wx: np.ndarray, Wh: np.ndarray, b: np.ndarray
) -> np.ndarray:
    return np.tanh(x @ Wx + h_prev @ Wh + b)


def rnn_step_backward(
    dh_next: np.ndarray,
    x: np.ndarray,
    h_prev: np.ndarray,
    h_next: np.ndarray,
    Wx: np.ndarray,
    Wh: np.ndarray,
) -> tuple:
    """Return (dx, dh_prev, dWx, dWh, db) for h_next = tanh(x @ Wx + h_prev @ Wh + b).

    x is (N, D). h_prev, h_next and dh_next are (N, H); h_next is the step's OUTPUT, after the
    tanh. Wx is (D, H), Wh is (H, H) and db is (H,). Each gradient is shaped like its value.
    Values are finite. Rows are samples; do not average over them.
    Be analytic (no finite differences), and do not overwrite the arguments.
    """
    raise NotImplementedError


# ## 4. Backpropagation through time
#
# Run that step $T$ times, starting from a state `h0`. Unrolled, the RNN is a deep network whose
# layers all share one set of weights:
#
# ```text
#          L           L           L
#          ^           ^           ^
#          |           |           |
# h0 -> h[:, 0] --> h[:, 1] --> h[:, 2]
#          ^           ^           ^
#          |           |           |
#       x[:, 0]     x[:, 1]     x[:, 2]
# ```
#
# Count the arrows that leave a state. One goes up, because the model makes a prediction at every
# position, and `dh` holds the gradients that come down those arrows only. The arrows to the right
# are your job. Which state's whole gradient do you know from the start?


def rnn(x: np.ndarray, h0: np.ndarray, Wx: np.ndarray, Wh: np.ndarray, b: np.ndarray) -> np.ndarray:
    states = [h0]
    for position in range(x.shape[1]):
        states.append(rnn_step(x[:, position], states[-1], Wx, Wh, b))
    return np.stack(states[1:], axis=1)


def rnn_backward(
    dh: np.ndarray, x: np.ndarray, h0: np.ndarray, h: np.ndarray, Wx: np.ndarray, Wh: np.ndarray
) -> tuple:
    """Return (dx, dh0, dWx, dWh, db) for h = rnn(x, h0, Wx, Wh, b).

    x is (N, T, D). h is (N, T, H): h[:, t] is the state AFTER reading x[:, t]. h0 is (N, H),
    is not part of h, and need not be 0. dh is (N, T, H) and holds only the gradient that reaches
    each state from outside the RNN. Wx is (D, H), Wh is (H, H) and db is (H,). Each gradient is
    shaped like its value. Values are finite. Do not average, clip or truncate.
    Be analytic (no finite differences), and do not overwrite the arguments, dh included.
    """
    raise NotImplementedError


# ## 5. Attention
#
# Attention replaces that long chain with a shortcut. Each position offers a *key* ("what I am") and
# a *value* ("what I can tell you"), and asks with a *query* ("what I am looking for"). For one
# sequence:
#
# 1. **Score.** Position $i$ rates position $j$ by $S_{ij} = q_i \cdot k_j / \sqrt{D}$. A dot
#    product of $D$ random terms has a typical size of $\sqrt D$, and without the division softmax
#    would saturate.
# 2. **Mask.** A model that predicts the next token must not read it. So position $i$ may look only
#    at $j \le i$, itself included. This is the *causal* mask.
# 3. **Weigh.** Row $i$ of $P$ is the softmax of the scores that $i$ may look at, and 0 elsewhere.
# 4. **Mix.** $\mathrm{out}_i = \sum_j P_{ij}\,v_j$.
#
# Write the first three steps. Think about the mask: which score does softmax turn into a weight of
# 0?


def causal_weights(Q: np.ndarray, K: np.ndarray) -> np.ndarray:
    """Return P, the weights of scaled dot-product attention with a causal mask.

    Q and K are (N, T, D), and P is (N, T, T). P[n, i, j] is the weight that query i gives to
    key j. It is 0 for j > i, and each row sums to 1. Scores are divided by sqrt(D).
    It must be stable: scores lie anywhere within ±5000. Do not overwrite the arguments.
    """
    raise NotImplementedError


# ## 6. Back through attention
#
# Attention is a batched product, a scaling, a mask, a softmax and another batched product. You have
# differentiated all but the mask, so go back through them in turn. This lesson has no
# `softmax_backward`; copy your code from `layers`, and mind the extra axis. Do not import it: you
# hand in only this file.
#
# Two things to ponder. $P$ and $S$ are square, so shapes will not catch a missing transpose. And a
# masked score cannot affect the loss, so its gradient must be 0. Do you have to arrange that, or
# does it happen by itself?


def attention_backward(
    dout: np.ndarray, Q: np.ndarray, K: np.ndarray, V: np.ndarray, P: np.ndarray
) -> tuple:
    """Return (dQ, dK, dV) for out = P @ V, where P = causal_weights(Q, K).

    Q, K, dQ and dK are (N, T, D). V, dV and dout are (N, T, M). Values are finite.
    P is (N, T, T): the weights AFTER the mask and the softmax, with a row for each query.
    The scores were divided by sqrt(D). Do not average.
    Be analytic (no finite differences), and do not overwrite the arguments.
    """
    raise NotImplementedError


# ## Checklist
#
# - [ ] I can say what happens to the gradient of a token that occurs twice.
# - [ ] I can tell from the subscripts whether a gradient is summed over the batch.
# - [ ] I can name the two gradients that meet at each state of an RNN.
# - [ ] I can explain why gradients vanish or explode through time, and how attention shortens the
#   path.
# - [ ] I know why scores are divided by $\sqrt D$, and why the mask comes before the softmax.
# - [ ] I can say why no gradient flows through a masked score.
# - [ ] `check()` passes every exercise.


if __name__ == "__main__":  # keep this last
    from attention_kit import main

    main()
