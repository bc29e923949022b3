"""A beginner's slip gets a plain sentence with the way out, in both languages."""

import textwrap

import corpus
import pytest
from helpers import assignment, exercise, grade, notebook, script, solved

from chaingrade.assignment.make_key import PUBLIC, make_task

SLIPS = [
    ("relu", "if x > 0:\n    return x\nreturn 0", "array_use", "np.where"),
    ("relu", "return max(0, x)", "array_use", "np.maximum"),
    ("relu", "return np.max(0, x)", "formula", "np.maximum"),
    ("relu", "return x * (x > 0 and x < 1e9)", "array_use", "(a) & (b)"),
    ("relu", "import math\nreturn math.exp(x)", "array_use", "np.exp"),
    ("relu", "return exp(x)", "python", "np.exp"),
    ("relu", "return np.ln(x)", "python", "np.log"),
    ("relu", "return np.maximun(x, 0)", "python", "np.maximum"),
    ("relu", "return x.tolist() * 0.5", "array_use", "np.array("),
    ("relu", "return x * float(input())", None, "input()"),
    ("mse_loss", "return np.mean((y_pred - target)^2)", "formula", "x**2"),
    ("mse_loss", "return sum((y_pred - target)**2) / target.size", "reduction", "np.sum"),
    ("mse_loss", "return sum(y_pred - target, axis=0)", "array_use", "np.sum"),
    ("mse_loss", "return np.mean((y_perd - target)**2)", "python", "y_pred"),
    ("mse_loss", "return np.sum((y_pred - target)**2) / (N * K)", "global_variable", ".shape"),
    ("loss_gradient", "return 2(y_pred - target) / target.size", "python", "3 * (u + 1)"),
    ("hidden_gradient", "return dL_dy @ W2.T()", "python", ".T"),
    ("hidden_gradient", "return dL_dy @ w2.T", "python", "W2"),
    ("chain_rule.numerical_derivative", "return f(x+h)-f(x-h)/2*h", None, "**"),
    ("transposes.hidden_delta", "return A1*(1-A1)*W2.T@delta2", "product", "**"),
    (
        "layers.softmax",
        "e = np.exp(z - z.max(1, keepdims=True))\nreturn e / e.sum(axis=1)",
        "shape",
        "keepdims",
    ),
]


def feedback(graders, name, body, lang="en"):
    lesson, _, name = name.rpartition(".")
    lesson = lesson or "backprop"
    code = script(lesson, **{name: assignment(lesson).cell(name).with_body(body)})
    return exercise(grade(graders(lesson, **{"lang": lang} if lang == "ko" else {}), code), name)


@pytest.mark.parametrize(("name", "body", "kind", "way_out"), SLIPS)
def test_a_slip_is_named_with_its_way_out(graders, name, body, kind, way_out):
    english, korean = (feedback(graders, name, body, lang) for lang in ("en", "ko"))
    assert kind in (None, english.mistake) and english.code in body
    assert way_out in english.message and way_out in korean.message
    assert "Error" not in english.message + korean.message and english.message != korean.message


@pytest.mark.parametrize("written", ["x.var(axis=0) + 1e-5", "x.var(axis=0)"])
def test_an_eps_that_is_left_out_is_named(graders, written):
    solution = assignment("conv_norm").cell("batch_norm_backward").solution
    body = solution.replace("np.var(x, axis=0) + eps", written)
    found = feedback(graders, "conv_norm.batch_norm_backward", body)
    assert "eps" in found.message and "fixed numbers" not in found.message and written in found.code


def test_a_known_mistake_speaks_only_when_every_output_is_its_own(graders):
    found = feedback(graders, "chain_rule.square_factors", "return 1, 999")
    assert found.mistake == "hard_coded" and "right" not in found.message
    body = "return -np.mean(np.log(softmax(z)[np.arange(len(y)), y] + 1e-9))"
    assert "infinite" not in feedback(graders, "layers.cross_entropy", body).message


def test_a_crash_on_some_inputs_is_not_hidden(graders):
    found = feedback(graders, "relu", "return np.abs(x) if len(x) > 1 else x[5]")
    assert "wrong values" in found.message and "IndexError" in found.message


def test_a_crash_shows_the_shapes_of_slices(graders):
    found = feedback(graders, "hidden_gradient", "return dL_dy[:1, :2] * np.cos(W2[:, 1:].T[:2])")
    assert "dL_dy[:1, :2] has shape (1, 2)" in found.message


def test_a_forward_function_gets_no_talk_of_paths(graders):
    found = feedback(graders, "mse_loss", "return (y_pred - target) ** 2 / target.size")
    assert found.mistake == "reduction" and "path" not in found.message


def test_a_factor_is_not_handed_over(graders):
    found = feedback(graders, "hidden_gradient", "return 7 * dL_dy @ W2.T")
    assert found.mistake == "scale" and "7" not in found.message


def test_an_example_fits_on_paper_and_is_no_hidden_case(graders):
    found = feedback(graders, "hidden_gradient", "return np.cos(dL_dy) @ np.sin(W2).T + 0.3")
    assert all(len(line) < 16 and "." not in line for line in found.example.split("\n")[:2])
    lists = [
        [c.args[0].tolist() for c in make_task(assignment("backprop"), "relu", s).small()]
        for s in (PUBLIC, "other")
    ]
    assert lists[0] == lists[1] != []


def test_no_example_is_announced_after_a_carried_run(grader):
    forward = "def forward(x, W1, b1, W2, b2):\n    return np.cos(x @ W1), relu(x), np.sin(x)"
    found = exercise(grade(grader, script(relu="relu = abs", forward=forward)), "forward")
    assert not found.example and "Here is" not in found.message


def test_a_mistake_is_followed_into_a_method_in_another_cell(grader):
    helper = """class Base:
    def flip(self, W):
        return W
class Layer(Base):
    def __init__(self, W):
        super().__init__()
        self.__W = W
    def back(self, d):
        assert super().flip(d) is d
        return -d @ self.flip(self.__W).T"""
    answer = "def hidden_gradient(d, W):\n    layer = Layer(W)\n    return layer.back(d)"
    cells = solved(hidden_gradient=answer).values()
    found = exercise(grade(grader, {"a.ipynb": notebook(helper, *cells)}), "hidden_gradient")
    assert (found.mistake, found.cell, found.line) == ("sign", 1, 10)


def test_a_key_that_is_missing_or_wrong_is_named(graders):
    solution = assignment("transformer").cell("block_backward").solution
    start = "def inner():\n" + textwrap.indent(solution, "    ") + "\ndx, found = inner()\n"
    for change, said in (("del found['b1']", "lacks the key 'b1'"), ("found['b1'] *= 2", "['b1']")):
        body = f"{start}{change}\nreturn dx, found"
        assert said in feedback(graders, "transformer.block_backward", body).message


def test_a_method_that_is_still_a_stub_is_named(graders):
    code = "class Affine(Layer):\n    def __init__(self, W, b):\n        self.W = W\n"
    code += "    def forward(self, x):\n        raise NotImplementedError"
    answer = corpus.Answer("training", "Affine", [], code)
    found = exercise(grade(graders("training"), answer.submission()), "Affine")
    assert "Affine.forward is not written yet" in found.message
