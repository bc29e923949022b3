"""Replace each "raise NotImplementedError" with your code, then check your work:

    python gradient_check.py                 every exercise
    python gradient_check.py --watch         again each time you save
    python gradient_check.py NAME --hint     a hint; repeat --hint for more
"""

import numpy as np


# # Checking a gradient
#
# A wrong gradient seldom crashes. The shapes fit, the loss even falls for a while, and the model
# ends up a little worse than it should be. In this lesson you build the tool that finds such bugs
# in seconds, using nothing but the function itself.
#
# **By the end of this lesson you can**
#
# - measure the gradient of any function of an array, one entry at a time;
# - choose a step that is neither too large nor too small;
# - say how far apart two gradients are, whatever their size;
# - test a gradient of a million entries with two calls to the function;
# - write a checker that accepts right gradients and rejects planted bugs.


from collections.abc import Callable

import numpy as np


# ## 1. One entry at a time
#
# Think of the entries of an array $x$ as the knobs of a mixing desk, and of $f(x)$ as the one meter
# on it. To learn what a knob does, turn it a little, hold the others still, and watch the meter.
# The change in the reading per unit of turn is the **partial derivative** for that entry.
#
# A measurement needs two readings, and it matters where you take them. A **one-sided difference**
# is the slope of the chord from the point itself to a point one step $h$ ahead. A **central
# difference** is the slope of the chord from one step behind to one step ahead. The curve bends the
# same way on both sides, so in the central chord most of the error cancels.
#
# NumPy sets two traps here:
#
# - `y = x` makes a second name for the same array, and no copy. Whatever you do to `y` happens to
#   the caller's `x`.
# - An array keeps its type. Store 3.00001 in an array of integers and it holds 3, without a
#   warning.


def partial_derivative(f: Callable, x: np.ndarray, index: tuple, h: float = 1e-5) -> float:
    """Return the central difference of f at x for the one entry x[index], as a number.

    f takes an array shaped like x and returns a number. x has one or more axes and holds
    floats or integers within ±5. index is a tuple with one position per axis.
    The two readings are taken h above and h below the entry, for any h from 1e-5 to 0.5.
    The answer is numerical, not analytic. Do not overwrite x.
    """
    raise NotImplementedError


# ## 2. How small a step?
#
# In calculus, smaller is always better. On a computer, two errors pull in opposite directions.
#
# - **Truncation error.** A chord is not a tangent. This error shrinks like $h$ for a one-sided
#   difference and like $h^2$ for a central one.
# - **Rounding error.** A float64 holds about 16 digits. When two readings share their first 12, the
#   difference has only 4 good ones left. This error grows like $10^{-16}/h$.
#
# For a central difference the two balance near $h = 10^{-5}$, where about ten digits are right.
# That is the default in this lesson. A float32 holds only 7 digits, so always check gradients in
# float64.


# ## 3. The whole gradient
#
# The **gradient** holds the partial derivative of every entry, in that entry's place, so it has the
# shape of $x$. A bias has one axis, a weight matrix two, and a stack of convolution filters four.
# One function should serve them all.
#
# Every measurement must start from the same point. If you leave one knob turned while you try the
# next, you measure the slope somewhere else.


def numerical_gradient(f: Callable, x: np.ndarray, h: float = 1e-5) -> np.ndarray:
    """Return the gradient of f at x by central differences, as a float array shaped like x.

    f takes an array shaped like x and returns a number. x has one or more axes and holds
    floats or integers within ±5. h is the step to each side, from 1e-5 to 0.5.
    The answer is numerical, not analytic. When you return, x must hold its original values.
    """
    raise NotImplementedError


# ## 4. When the function returns an array
#
# A layer returns a whole array, and somewhere further on that array becomes a loss. The layer's
# backward pass is handed `dout`, the gradient of the loss with respect to the layer's output, and
# must produce the gradient with respect to its input.
#
# You can measure that too. Turning one knob now moves many meters, and `dout` says what a unit on
# each meter is worth to the loss. The chain rule does the rest. Test with a random `dout`: an array
# of ones would let a backward pass that ignores `dout` slip through.
#
# There is one more trap. `x.T`, `x[::-1]` and usually `x.reshape(-1)` are **views**: they share
# their memory with `x`. If $f$ returns a view, a reading that you have already taken changes the
# moment you change its input again.


def numerical_backward(f: Callable, x: np.ndarray, dout: np.ndarray, h: float = 1e-5) -> np.ndarray:
    """Return the gradient of a loss with respect to x, as a float array shaped like x.

    f takes an array shaped like x and returns an array, which may be a view of its input.
    dout, shaped like f(x), is the loss's gradient with respect to f(x). Nothing is averaged.
    x and dout have one or more axes, and x holds floats or integers within ±5.
    Use central differences with a step of h to each side, from 1e-5 to 0.5.
    The answer is numerical, not analytic. Leave x and dout with their original values.
    """
    raise NotImplementedError


# ## 5. How far apart are two gradients?
#
# A measured gradient seldom equals a derived one exactly, so you need a distance. Is a gap of 0.001
# small? Between gradients near 1000 it is nothing. Between gradients near 0.001 it is everything. A
# **relative error** compares the gap with the size of the things compared.
#
# Some courses do this entry by entry and take the worst. That raises false alarms, because an entry
# whose true value is almost 0 is mostly rounding noise. We treat each array as one long vector and
# compare **lengths**: the square root of the sum of the squared entries.
#
# Picture the two gradients as arrows from the same point. The direct way from one tip to the other
# is never longer than the detour back through that point. Our relative error is the direct way as a
# fraction of the detour, so it is 0 for equal arrows and 1 for opposite ones.


def relative_error(a: np.ndarray, b: np.ndarray) -> float:
    """Return the length of the gap between a and b, relative to their two lengths added up.

    a and b are finite float arrays of one shape, with one or more axes. A length is Euclidean
    and runs over all entries, so the result is one number from 0 to 1.
    If both arrays are all zero, return 0. Any other length lies between 1e-6 and 1e6, and the
    result must be just as accurate at either end. Do not overwrite a or b.
    """
    raise NotImplementedError


# ## 6. A million entries, two calls
#
# The full numerical gradient costs two calls per entry. With a million weights and one second per
# call, that is 23 days.
#
# There is a shortcut: turn all the knobs at once. Pick an array $v$ shaped like $x$, and walk along
# the line $x + t\,v$. On that line $f$ is a function of the one number $t$, and you can find its
# slope at $t = 0$ in two independent ways:
#
# - **measure** it, with one central difference in $t$;
# - **predict** it from the gradient under test, with the chain rule and no call to $f$.
#
# If $v$ is random, a wrong gradient is very unlikely to predict the right slope. This check tells
# you that something is wrong. The full gradient, on a small example, then tells you where.


def directional_check(
    f: Callable, x: np.ndarray, grad: np.ndarray, v: np.ndarray, h: float = 1e-5
) -> tuple:
    """Return (measured, predicted): two numbers for the slope of f along the line x + t v at t = 0.

    measured is the central difference in t, with a step of h to each side, from 1e-5 to 0.5.
    predicted is the exact slope if grad is the gradient of f at x. grad may well be wrong.
    x, grad and v are float arrays of one shape, with one or more axes and entries within ±5.
    Use v as it is, without normalising it. f takes an array shaped like x and returns a number.
    Call f at most twice, and do not overwrite the arguments.
    """
    raise NotImplementedError


# ## 7. A checker of your own
#
# Now the roles change: you write the grader, and we try to fool it. It gets right gradients, which
# it must accept, and gradients with planted bugs, which it must reject. The bugs are the kind that
# people really write: a factor that is 0.1% off, one wrong entry, a square matrix transposed, an
# extra axis, a NaN.
#
# | Relative error on a smooth function | Meaning |
# |---|---|
# | below $10^{-8}$ | right: only the noise of the measurement is left |
# | above $10^{-4}$ | a bug |
# | in between | look closer: try another step or another point |
#
# Two bugs get past a careless checker. **Broadcasting** lets NumPy subtract arrays of different
# shapes without complaint. And **NaN** is neither less than, equal to nor greater than any number.
#
# In your own projects, remember that a checker can be wrong too. Within one step of a corner, such
# as ReLU's at 0, the chord straddles the corner and matches neither side. A function that draws
# random numbers, such as dropout, must draw the same ones on every call.


def gradient_is_right(f: Callable, x: np.ndarray, grad: np.ndarray) -> bool:
    """Return True if grad is the gradient of f at x, and False if it is not.

    f is smooth, takes an array shaped like x, and returns a number. x is a float array with
    one or more axes and at most 20 entries, all within ±5. The true gradient has no zero
    entry, but it may be as small as 1e-7 or as large as 1e9.
    A right grad has exactly the shape of x, and a relative error below 1e-8 against central
    differences with a step of 1e-5. A wrong grad has another shape, or holds a NaN, or has a
    relative error above 1e-4. You are given nothing in between.
    Check numerically. Do not raise an error on a wrong grad, or overwrite the arguments.
    """
    raise NotImplementedError


# ## 8. Learning without a single formula
#
# A measured gradient is a real gradient, so you can train with it. Here your `numerical_gradient`
# fits a network of 18 weights to noisy points on a curve. Nobody has derived anything. Watch the
# number of calls, though: it is why real training uses backpropagation, and keeps finite
# differences for checking it.


# ## Checklist
#
# - [ ] I can say why a central difference beats a one-sided one.
# - [ ] I know what goes wrong when the step is too large, and when it is too small.
# - [ ] My measurements survive integer arrays, any number of axes and views, and leave the point as
#   it was.
# - [ ] I can check the backward pass of a layer that returns an array.
# - [ ] I compare shapes first, then relative error, and I never let NaN pass.
# - [ ] I can test a huge gradient along a random direction.


if __name__ == "__main__":  # keep this last
    from gradient_check_kit import main

    main()
