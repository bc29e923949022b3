"""How the evidence for a line is gathered and weighed."""

import numpy as np
import pytest
from helpers import exercise, grade, script
from hypothesis import given, settings
from hypothesis import strategies as st

from chaingrade.portable.diagnosis import locating
from chaingrade.portable.diagnosis.weighing import KINDS, LINES, Weighing, crossed, hashed, paired

TEXTS = st.lists(st.text(), max_size=30)


def feedback(graders, lesson, name, code):
    return exercise(grade(graders(lesson), script(lesson, **{name: code})), name)


@pytest.mark.parametrize("table", [LINES, KINDS])
def test_a_table_has_a_weight_for_every_slot(table):
    weighing = Weighing(table, "ab", [np.arange(table.size, dtype="u8"), hashed([])])
    assert all(0 < chance < 1 for chance in weighing.chances.values())
    with open(table.path, encoding="ascii") as file:
        assert len("".join(file.read().split())) == table.size


def test_a_clue_has_the_same_slot_on_every_system():
    """Otherwise a student's check would read other weights than grading does."""
    clues = np.append(crossed(hashed(["any"]), hashed(["첫 줄"])), paired(hashed("ab")))
    assert Weighing(LINES, "a", [clues]).slots[0].tolist() == [100827, 19671]


@settings(derandomize=True, max_examples=50)
@given(TEXTS, TEXTS, st.randoms())
def test_the_order_of_clues_does_not_matter(settings, clues, random):
    def chances(texts):
        both = np.append(crossed(hashed(settings), hashed(texts)), paired(hashed(texts)))
        return Weighing(LINES, "ab", [both, hashed([])]).chances

    assert chances(clues) == chances(random.sample(clues, len(clues)))


def test_without_a_clue_or_an_option_nothing_is_chosen():
    assert Weighing(LINES, "ab", [hashed([])] * 2).likeliest(locating.SURE_OF_LINE) is None
    assert Weighing(LINES, [], []).likeliest(0) is None


def test_a_sound_helper_is_not_blamed_for_the_call_that_misuses_it(graders):
    code = """def chord(g, left, right):
    return (g(right) - g(left)) / (right - left)
def numerical_derivative(f, x, h=1e-7):
    return chord(f, x, x + h)"""
    found = feedback(graders, "chain_rule", "numerical_derivative", code)
    assert (found.mistake, found.code) == ("one_sided", "return chord(f, x, x + h)")


def test_the_line_that_repeats_a_helper_is_blamed_for_its_calls(graders):
    code = """def slopes(steps, value):
    found = []
    for g, dg in steps:
        found.append(dg(value))
        value = g(value)
    return found
def chain_gradients(steps, x):
    return [np.prod(slopes(steps, x)[k:]) for k in range(len(steps))]"""
    found = feedback(graders, "chain_rule", "chain_gradients", code)
    assert found.mistake == "recomputation" and found.code.startswith("return [np.prod")


def test_an_argument_that_is_put_back_is_not_blamed_for_a_call_too_many(graders):
    code = """def directional_check(f, x, grad, v, h=1e-5):
    x += h * v
    above = f(x)
    x -= 2 * h * v
    below = f(x)
    x += h * v
    print(f(x))
    return (above - below) / (2 * h), np.sum(grad * v)"""
    found = feedback(graders, "gradient_check", "directional_check", code)
    assert found.mistake == "recomputation" and found.code != "x += h * v"


def test_two_mistakes_that_hide_each_other_are_mended_together(graders, monkeypatch):
    monkeypatch.setattr(locating, "SURE_OF_KIND", 1.1)  # so that the search goes on to the pairs
    code = """def gradient_descent_step(params, grads, lr):
    rate = lr / len(grads)
    return [param + rate * grad for param, grad in zip(params, grads)]"""
    found = feedback(graders, "backprop", "gradient_descent_step", code)
    assert found.code == "rate = lr / len(grads)" and "Two small changes" in found.message


def test_two_lines_that_disagree_are_both_quoted_where_neither_is_blamed(graders, monkeypatch):
    monkeypatch.setattr(locating, "SURE_OF_LINE", 1.1)
    code = """def with_ones(x):
    return np.hstack([np.ones((len(x), 1)), x])
def stacked(W, b):
    return np.vstack([W, b])
def forward(x, W1, b1, W2, b2):
    z1 = with_ones(x) @ stacked(W1, b1)
    return z1, relu(z1), relu(z1) @ W2 + b2"""
    found = feedback(graders, "backprop", "forward", code)
    assert found.line is None and "np.hstack" in found.message and "np.vstack" in found.message


def test_a_slip_on_another_right_route_is_found_where_it_is(graders):
    code = """def batch_norm_backward(dout, x, gamma, eps):
    xmu = x - x.mean(axis=0)
    root = np.sqrt((xmu**2).mean(axis=0) + eps)
    dinverse = (dout * gamma * xmu).sum(axis=0)
    droot = -dinverse / root**2
    dvar = 0.5 * droot * root
    dxmu = dout * gamma / root + 2 * xmu * dvar / len(x)
    return dxmu - dxmu.mean(axis=0), (dout * xmu / root).sum(axis=0), dout.sum(axis=0)"""
    found = feedback(graders, "conv_norm", "batch_norm_backward", code)
    assert found.code == "dvar = 0.5 * droot * root"


def test_a_function_in_a_table_is_looked_into(graders):
    code = """SLOPES = {
    "sigmoid": lambda a: a * (1 - a),
    "tanh": lambda a: 1 + a**2,
}
def tanh_backward(dout, out):
    return dout * SLOPES["tanh"](out)"""
    assert feedback(graders, "layers", "tanh_backward", code).code.startswith('"tanh"')
