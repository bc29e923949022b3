"""The same work gets the same score, nothing wrong passes, and a mistake is charged once."""

import pytest
from helpers import assignment, exercise, grade, lost, script

NEAR_THE_LINE = {
    "rounded": (
        "chain_rule",
        "numerical_derivative",
        "return round((f(x + h) - f(x - h)) / (2 * h), 6)",
    ),
    "clipped": ("backprop", "hidden_gradient", "return np.clip(dL_dy @ W2.T, -5, 5)"),
    "a margin in the logarithm": (
        "layers",
        "cross_entropy",
        "return -np.log(softmax(z)[np.arange(len(y)), y] + 1e-7).mean()",
    ),
}


def with_body(name, function, body):
    return script(name, **{function: assignment(name).cell(function).with_body(body)})


@pytest.mark.parametrize(("name", "function", "body"), NEAR_THE_LINE.values(), ids=NEAR_THE_LINE)
def test_an_answer_near_the_line_has_one_score(graders, name, function, body):
    code = with_body(name, function, body)
    assert len({grade(graders(name), code, f"secret {n}").score for n in range(30)}) == 1


@pytest.mark.parametrize(
    "draw",
    ["np.random.rand()", "np.random.default_rng().random()", "__import__('random').random()"],
)
def test_random_numbers_are_the_same_for_identical_work(graders, draw):
    code = f"def relu(x):\n    raise OSError({draw})"
    said = {exercise(grade(graders(seconds=n), code), "relu").message for n in (0.2, 0.2, 20)}
    assert len(said) == 1 and "0." in said.pop()


@pytest.mark.parametrize(
    ("name", "function", "body"),
    [
        (
            "backprop",
            "output_layer_gradients",
            "return h[:100].T @ dL_dy[:100], dL_dy.sum(0)[None]",
        ),
        ("backprop", "hidden_gradient", "return dL_dy[:, :10] @ W2[:, :10].T"),
        (
            "chain_rule",
            "chain_derivative",
            "d = 1\nfor g, dg in steps[:10]:\n    d, x = d * dg(x), g(x)\nreturn d",
        ),
    ],
)
def test_an_answer_that_stops_early_loses_points(graders, name, function, body):
    assert list(lost(grade(graders(name), with_body(name, function, body)))) == [function]


def test_an_exact_difference_quotient_passes_and_both_readers_are_told(grader):
    body = (
        "out = np.zeros((len(dL_dy), len(W2)))\nfor j, e in enumerate(np.eye(len(W2))):\n"
        "    out[:, j] = dL_dy @ (0.01 * e @ W2 - -0.01 * e @ W2) / (2 * 0.01)\nreturn out"
    )
    result = grade(grader, with_body("backprop", "hidden_gradient", body))
    assert (
        lost(result) == {} and "difference quotient" in exercise(result, "hidden_gradient").message
    )
    assert "hidden_gradient" in result.notes[0] and grade(grader, script()).notes == ()


def layers(output, input):
    return {
        "output_layer_gradients": f"def output_layer_gradients(h, d):\n    return {output}",
        "input_layer_gradients": f"def input_layer_gradients(h, d):\n    return {input}",
    }


BOTH = layers("both(h, d)", "both(h, d)")
ONE_MISTAKE = {
    "a helper that does all the work": (
        "def both(h, d):\n    return np.sin(h.T @ d), np.cos(d.sum(0))",
        BOTH,
    ),
    "a helper that does a part": (
        "def total(d):\n    return d.mean(axis=0, keepdims=True)",
        layers("h.T @ d, total(d)", "h.T @ d, total(d)"),
    ),
    "a method": (
        "class Layer:\n    def total(self, d):\n        return -d.sum(0)[None]\nL = Layer()",
        layers("h.T @ d, L.total(d)", "h.T @ d, L.total(d)"),
    ),
    "a helper with * for -": (
        "def total(d):\n    return (d + 2).sum(0)[None] * (2 * len(d))",
        layers("h.T @ d, total(d)", "h.T @ d, total(d)"),
    ),
    "a helper that lacks a factor 1 - x": (
        "def total(d, share):\n    return d.sum(0)[None]",
        layers("h.T @ d, total(d / 0.7, 0.3)", "h.T @ d, total(d / 0.7, 0.3)"),
    ),
    "a later exercise": ("", layers("input_layer_gradients(h, d)", "h.T @ d, d")),
    "a decorator's own mistake": (
        "def halved(f):\n    def inner(h, d):\n        return f(h, d / 2)\n    return inner",
        {n: "@halved\n" + c for n, c in layers(*["h.T @ d, d.sum(0)[None]"] * 2).items()},
    ),
    "an exercise that a decorator calls": (
        "def then(g):\n    return lambda f: lambda d, z: f(d) * g(z)\n"
        "def logged(f):\n    return lambda *a: f(*a)",
        {
            "relu_derivative": "@logged\ndef relu_derivative(x):\n    return x < 0",
            "relu_backward": "@then(relu_derivative)\ndef relu_backward(d):\n    return d",
        },
    ),
}


@pytest.mark.parametrize(("before", "answers"), ONE_MISTAKE.values(), ids=ONE_MISTAKE)
def test_one_mistake_costs_points_in_one_exercise(grader, before, answers):
    assert len(lost(grade(grader, script(before=before, **answers)))) == 1


@pytest.mark.parametrize(
    "before",
    [
        "AXIS = 1\ndef total(d):\n    return d.sum(AXIS, keepdims=True)",
        "HOW = {'axis': 0, 'keepdims': False}\ndef total(d):\n    return d.sum(**HOW)",
        "def total(d):\n    db = d.sum(0, keepdims=True)",
    ],
)
def test_a_wrong_constant_or_a_forgotten_return_is_charged_once(grader, before):
    answers = layers("h.T @ d, total(d)", "h.T @ d, total(d)")
    assert list(lost(grade(grader, script(before=before, **answers)))) == list(answers)[:1]


def test_a_shared_helper_does_not_excuse_mistakes_outside_it(grader):
    answers = layers("-h.T @ d, total(d)", "2 * h.T @ d, total(d)")
    result = grade(grader, script(before="def total(d):\n    return d.sum(0)[None]", **answers))
    assert list(lost(result)) == list(answers)
    everything = {
        n: f"def {n}(*args):\n    return solve(args)" for n in assignment("backprop").exercises
    }
    assert grade(grader, script(before="def solve(args):\n    return 0", **everything)).score == 0


def test_an_error_that_its_own_exercise_tolerated_is_charged_there(graders):
    body = "e = np.exp(z - z.max(1, keepdims=True))\nreturn e / (e.sum(1, keepdims=True) + 1e-8)"
    result = grade(graders("layers"), with_body("layers", "softmax", body))
    assert lost(result) == {"softmax": "failed"} and result.score == result.max_score - 1
    assert exercise(result, "cross_entropy_backward").status == "carried"
