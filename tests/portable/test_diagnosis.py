"""What the feedback says, and what carried credit allows."""

import pytest
from helpers import assignment, exercise, grade, lost, notebook, script, solved

from chaingrade.assignment.make_key import PUBLIC, make_task

WRONG_RELU = "def relu(x):\n    return np.abs(x)"


def feedback(grader, name, code):
    return exercise(grade(grader, script(grader.assignment.name, **{name: code})), name)


def test_an_unsummed_bias_is_explained_in_the_lessons_terms(grader):
    code = "def output_layer_gradients(h, dL_dy):\n    dW = h.T @ dL_dy\n    db = dL_dy\n    return dW, db"
    cells = solved(output_layer_gradients=code).values()
    found = exercise(grade(grader, {"a.ipynb": notebook(*cells)}), "output_layer_gradients")
    assert (found.mistake, found.cell, found.line) == ("reduction", 6, 3)
    assert "dL_db2 has shape (N, K)" in found.message and "b2 has shape (1, K)" in found.message


def test_a_shape_error_names_each_operand_and_keeps_the_edit_to_itself(grader):
    found = feedback(grader, "hidden_gradient", "def hidden_gradient(d, W2):\n    return d.T @ W2")
    assert (found.status, found.mistake) == ("error", "transpose")
    assert "d.T has shape (K, N)" in found.message and "W2 has shape (H, K)" in found.message
    assert "W2.T" not in found.message + found.example


def test_a_backward_pass_is_blamed_at_its_first_wrong_gradient(grader):
    code = """def backward(x, target, W1, b1, W2, b2):
    z1, h, y = forward(x, W1, b1, W2, b2)
    dy = loss_gradient(y, target)
    dW2 = h.T @ dy
    db2 = dy.sum(0, keepdims=True)
    dz = (dy @ W2.T) * (z1 < 0)
    return x.T @ dz, dz.sum(0, keepdims=True), dW2, db2"""
    found = feedback(grader, "backward", code)
    assert found.code == "dz = (dy @ W2.T) * (z1 < 0)"
    assert "dL_dW1 is the first" in found.message and found.score == found.max_score / 2


def test_with_no_evidence_for_a_name_there_is_an_example(grader):
    code = "def hidden_gradient(d, W):\n    return np.cos(d) @ np.sin(W).T + 0.3"
    found = feedback(grader, "hidden_gradient", code)
    assert found.mistake in (None, "formula") and "Here is an input" in found.message
    assert "✓ dL_dh" in found.example and "✗ dL_dh" in found.example


@pytest.mark.parametrize(
    ("name", "code", "kind"),
    [
        (
            "relu_derivative",
            "def relu_derivative(x):\n    return (relu(x + 1e-6) - relu(x - 1e-6)) / 2e-6",
            "numerical",
        ),
        ("hidden_gradient", "def hidden_gradient(d, W):\n    return d @ W2.T", "global_variable"),
        (
            "hidden_gradient",
            "W2 = np.ones((3, 3))\ndef hidden_gradient(d, W):\n    return d @ W2.T",
            "global_variable",
        ),
        ("mse_loss", "def mse_loss(y, t):\n    np.mean((y - t) ** 2)", "no_return"),
        ("mse_loss", "def mse_loss(y, t):\n    return 0.142613", "hard_coded"),
    ],
)
def test_shortcuts_are_named(grader, name, code, kind):
    assert feedback(grader, name, code).mistake == kind


def test_a_table_of_the_public_answers_is_named(grader):
    cases = make_task(assignment("backprop"), "mse_loss", PUBLIC).cases
    table = {round(float(c.args[0].sum()), 6): float(c.expected[0]) for c in cases}
    code = f"TABLE = {table}\ndef mse_loss(y, t):\n    return TABLE.get(round(y.sum(), 6), 0.0)"
    found = feedback(grader, "mse_loss", code)
    assert (found.mistake, found.score) == ("hard_coded", 0)


def test_feedback_comes_in_korean(graders):
    assert "틀렸습니다" in feedback(graders(lang="ko"), "relu", WRONG_RELU).message


@pytest.mark.parametrize(
    "body",
    ["return np.abs(x)", "return x[99]", "while True: pass", "return (", "import os; os._exit(1)"],
)
def test_a_mistake_is_charged_once(hasty, body):
    result = grade(hasty, script(relu=f"def relu(x):\n    {body}"))
    assert list(lost(result)) == ["relu"]
    for name in ("forward", "backward"):
        assert (
            exercise(result, name).status == "carried" and "relu" in exercise(result, name).message
        )


def test_credit_is_carried_through_an_alias(grader):
    forward = "ACTIVATIONS = [relu]\ndef forward(x, W1, b1, W2, b2):\n    z = x @ W1 + b1\n"
    forward += "    h = ACTIVATIONS[0](z)\n    return z, h, h @ W2 + b2"
    assert list(lost(grade(grader, script(relu=WRONG_RELU, forward=forward)))) == ["relu"]


def test_credit_is_carried_through_functions_and_graphs(graders):
    for name, earlier in (
        ("gradient_check", "partial_derivative"),
        ("autograd", "input_gradients"),
    ):
        broken = assignment(name).cell(earlier).with_body("return 1 / 0")
        result = grade(graders(name), script(name, **{earlier: broken}))
        assert list(lost(result)) == [earlier]
        assert "carried" in {each.status for each in result.exercises}


def test_credit_is_carried_whatever_the_students_own_signature_and_state(grader):
    answers = {
        "relu": "SEEN = {}\ndef relu(v, leak=0.0):\n    SEEN['z'] = v\n    return np.abs(v)",
        "forward": "def forward(x, W1, b1, W2, b2):\n    h = relu(leak=0, v=x @ W1 + b1)\n"
        "    return SEEN['z'], h, h @ W2 + b2",
    }
    assert list(lost(grade(grader, script(**answers)))) == ["relu"]


def test_a_second_mistake_of_its_own_is_still_charged_and_named(grader):
    forward = "def forward(x, W1, b1, W2, b2):\n    z = x @ W1 + b1\n    h = relu(z)\n    return z, h, h @ W2 - b2"
    found = exercise(grade(grader, script(relu=WRONG_RELU, forward=forward)), "forward")
    assert (found.status, found.mistake, found.score) == ("failed", "sign", 2)


def test_a_stub_carries_nothing_and_is_named(grader):
    result = grade(grader, script(relu="def relu(x):\n    raise NotImplementedError"))
    assert lost(result) == {"relu": "not_attempted", "forward": "error"}
    assert "Finish relu first" in exercise(result, "forward").message


def test_two_exercises_cannot_carry_each_other(grader):
    answers = {
        "output_layer_gradients": "def output_layer_gradients(h, d):\n    return input_layer_gradients(h, d)",
        "input_layer_gradients": "def input_layer_gradients(x, d):\n    return output_layer_gradients(x, d)",
    }
    assert "output_layer_gradients" in lost(grade(grader, script(**answers)))


def test_nothing_that_the_reference_gave_reaches_the_feedback(grader):
    forward = (
        "def forward(x, W1, b1, W2, b2):\n    raise KeyError(f'got {relu(np.array([-7.0, 1]))}')"
    )
    found = exercise(grade(grader, script(relu=WRONG_RELU, forward=forward)), "forward")
    assert "KeyError" in found.message and "[0." not in found.message + found.example
    named = forward.replace("KeyError(", "type(").replace("}')", "}', (Exception,), {})")
    found = exercise(grade(grader, script(relu=WRONG_RELU, forward=named)), "forward")
    assert found.status == "error" and "[0." not in found.message


BLAME = {
    "arguments crossed": (
        "loss_gradient",
        "def gap(got, wanted):\n    return got - wanted\n"
        "def loss_gradient(y, t):\n    return 2 * gap(t, y) / y.size",
        "return 2 * gap(t, y) / y.size",
    ),
    "arguments in order": (
        "loss_gradient",
        "def gap(got, wanted):\n    return wanted - got\n"
        "def loss_gradient(y, t):\n    return 2 * gap(y, t) / y.size",
        "return wanted - got",
    ),
    "a helper that an edit could go round": (
        "forward",
        "def clip(z):\n    out = z\n    out[z < 0] = 0\n    return out\n"
        "def forward(x, W1, b1, W2, b2):\n    z = x @ W1 + b1\n    h = clip(z)\n"
        "    return z, h, h @ W2 + b2",
        "out = z",
    ),
}


@pytest.mark.parametrize("label", BLAME)
def test_of_two_lines_that_could_be_mended_the_one_at_odds_with_the_rest_is_named(grader, label):
    name, code, line = BLAME[label]
    assert feedback(grader, name, code).code == line


def test_a_stray_value_in_a_loop_is_not_called_a_wrong_formula(grader):
    code = "def hidden_gradient(d, W):\n    return [np.cos(row) @ np.sin(W).T + 0.3 for row in d]"
    found = feedback(grader, "hidden_gradient", code)
    assert found.mistake is None and "Here is an input" in found.message
