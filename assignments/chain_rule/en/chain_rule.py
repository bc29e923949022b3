"""Replace each "raise NotImplementedError" with your code, then check your work:

    python chain_rule.py                 every exercise
    python chain_rule.py --watch         again each time you save
    python chain_rule.py NAME --hint     a hint; repeat --hint for more
"""

import numpy as np


# # The chain rule
#
# A neural network is a long line of simple functions, each feeding the next. To train it, we must
# know how a small change at the start of the line shows up at the end. One rule answers that.
#
# **By the end of this lesson you can**
#
# - split a composite function into simple steps;
# - differentiate it with the chain rule, and check the result numerically;
# - read a derivative as the slope of a tangent line;
# - find the derivative at every step of a chain in one pass forward and one pass back.
#
# You need the derivatives of powers, the exponential and the sine.


from collections.abc import Callable

import numpy as np


# ## 1. Rates multiply
#
# Get on a bicycle. One turn of the pedals turns the back wheel 3 times, and one turn of the wheel
# carries you 2 metres. How far does one turn of the pedals take you?
#
# $$\frac{2\ \text{m}}{\text{wheel turn}} \times \frac{3\ \text{wheel turns}}{\text{pedal turn}} = \frac{6\ \text{m}}{\text{pedal turn}}$$
#
# You multiplied two rates, and neither had to know about the other. Change gear and only the 3
# changes; fit a bigger wheel and only the 2 does.
#
# Feeding one function's output into another is called **composition**. If $x$ determines $u$, and
# $u$ determines $f$, their rates multiply just as the bicycle's do. This is the **chain rule**:
#
# $$\frac{df}{dx} = \frac{df}{du} \cdot \frac{du}{dx}$$
#
# One thing is new. A gear has the same ratio all day, but a curve's slope changes from point to
# point. So **take each factor at the value that its own step receives**.
#
# ### A worked example
#
# To differentiate $f = \sqrt{5x - 1}$ at $x = 2$, give the inside a name and take one step at a time.
#
# | Step | Receives | Gives | Its derivative there |
# |---|---|---|---|
# | inner: $u = 5x - 1$ | $x = 2$ | $u = 9$ | $du/dx = 5$ |
# | outer: $f = \sqrt{u}$ | $u = 9$ | $f = 3$ | $df/du = 1/(2\sqrt{9}) = 1/6$ |
#
# So $df/dx = \frac16 \cdot 5 = \frac56$. The square root was differentiated at 9, not at 2: it
# never sees $x$.


# ## 2. Measuring a slope
#
# How do we know that $5/6$ is right? We can measure it, with no calculus at all. Mark the point of
# the graph a small step $h$ to the left of $x$, and the point the same step to the right. The
# slope of the straight line through the two, rise over run, is the **central difference**.
#
# A derivative measured like this is called **numerical**. One worked out by the rules of
# differentiation is called **analytic**. We will use the first kind to check the second.


def numerical_derivative(f: Callable, x: float, h: float = 1e-7) -> float:
    """Return the central difference of f at x, with step h.

    f takes a float and returns a float. x is a float between -5 and 5.
    Measure f at a distance h on each side of x. Use h as given, even when it is large
    (0 < h <= 1), and keep its default of 1e-7.
    This answer is numerical, not analytic. Do not overwrite the arguments.
    """
    raise NotImplementedError


# ### Is a smaller step always better?
#
# No. With a large step, the graph bends between the two points. With a tiny one, the two heights
# agree in nearly all of their 16 or so digits, and subtracting them leaves mostly rounding error.
# In float64, a central difference is usually best near $h = 10^{-5}$. Our default of $10^{-7}$ is
# good enough for checking, but it is already on the noisy side.
#
# A **one-sided difference** uses $x$ itself and one neighbour. Divide $h$ by 10, and its error from
# bending falls 10 times, while the central difference's falls 100 times. At $10^{-7}$ both look
# right, so it takes a large step to tell them apart.


# ## 3. Three chains by hand
#
# In the next three exercises, return the **factors** of the chain rule, outermost first, and not
# their product. Make a table like the worked example's on paper before you type.
#
# The first is $f = (x + 2)^2$. At $x = 3$, your two factors should multiply to 10.


def square_factors(x: float) -> tuple[float, float]:
    """Return (df_du, du_dx) at x, for u = x + 2 and f = u².

    x is a float of either sign, up to 1e10 in size. Each factor is one number.
    The answer must be analytic. Do not overwrite the argument.
    """
    raise NotImplementedError


# Next is $f = (3x^2 + 1)^3$. You could expand it into a polynomial of degree six, but two small
# derivatives are less work. At $x = 1$, their product should be 288.


def cubic_factors(x: float) -> tuple[float, float]:
    """Return (df_du, du_dx) at x, for u = 3x² + 1 and f = u³.

    x is a float of either sign, up to 1e10 in size. Each factor is one number.
    The answer must be analytic. Do not overwrite the argument.
    """
    raise NotImplementedError


# No expanding will help with $f = \sin(\exp(x^2))$. But a longer chain only means one more factor.
# For $x \to v \to u \to f$,
#
# $$\frac{df}{dx} = \frac{df}{du} \cdot \frac{du}{dv} \cdot \frac{dv}{dx}$$
#
# At $x = 0.5$, the product should be about 0.363195.


def sin_exp_factors(x: float) -> tuple[float, float, float]:
    """Return (df_du, du_dv, dv_dx) at x, for v = x², u = exp(v) and f = sin(u).

    x is a float between -4 and 4, and angles are in radians. Each factor is one number.
    The answer must be analytic. Do not overwrite the argument.
    """
    raise NotImplementedError


# ## 4. What a derivative looks like
#
# Zoom in far enough on a smooth curve and it looks straight. That straight line is the **tangent**:
# it passes through the curve's point at $x_0$, and its slope is the derivative there.
#
# This is why rates multiply even for curves. Seen from close up, every step is a straight line,
# with a fixed ratio like a gear's.


def tangent_line(f: Callable, df: Callable, x0: float, x: np.ndarray) -> np.ndarray:
    """Return the heights, at the positions x, of the line tangent to f at x0.

    f and its derivative df each take a float and return a float. f may wiggle very fast.
    x0 is a float and x has shape (M,); all lie between -10 and 10. The result has shape (M,).
    The slope must be analytic: take it from df. Do not overwrite the arguments.
    """
    raise NotImplementedError


# ## 5. A chain of any length
#
# You have now done the same thing three times, which means that it is time for a loop. Describe
# each step by a pair `(g, dg)`: a function and its derivative. A chain is a list of such pairs,
# innermost first. Here is the worked example, with a third step that takes the reciprocal:
#
# ```python
# steps = [
#     (lambda t: 5 * t - 1, lambda t: 5.0),
#     (lambda t: t**0.5, lambda t: 0.5 / t**0.5),
#     (lambda t: 1 / t, lambda t: -1 / t**2),
# ]
# ```
#
# Starting from 2, the values run $2 \to 9 \to 3 \to \frac13$, and the derivative of the whole chain
# is $-\frac{5}{54}$. Can you get that on paper?


def chain_derivative(steps: list[tuple[Callable, Callable]], x: float) -> float:
    """Return the derivative of the whole composition at x.

    steps holds one or more (g, dg) pairs, innermost first. g and its derivative dg each take a
    float and return a float. A step may be flat, or wiggle very fast.
    x is a float between -5 and 5.
    The answer must be analytic: use each dg. Do not overwrite or reorder the list.
    """
    raise NotImplementedError


# ## 6. Why go backward?
#
# A network has something to adjust at every step, so we want the output's derivative with respect
# to **every** step's input. Write them out for $x \to v \to u \to f$:
#
# $$\frac{df}{du}, \qquad \frac{df}{dv} = \frac{df}{du} \cdot \frac{du}{dv}, \qquad \frac{df}{dx} = \frac{df}{du} \cdot \frac{du}{dv} \cdot \frac{dv}{dx}$$
#
# Starting afresh for each one, a chain of 100 steps takes $1 + 2 + \dots + 100 = 5050$ local
# derivatives. But look at how much the three have in common. Which would you compute first, so that
# no work is done twice?
#
# The plan has two halves. The **forward pass** runs from input to output, computes the values, and
# keeps what will be needed later. The **backward pass** runs from output to input, and computes the
# derivatives. That is **backpropagation**, and it needs 100 local derivatives for 100 steps.
#
# For the three-step chain above, at $x = 2$, you should get $[-\frac{5}{54}, -\frac{1}{54}, -\frac19]$.


def chain_gradients(steps: list[tuple[Callable, Callable]], x: float) -> list[float]:
    """Return the derivative of the final output with respect to each step's input.

    steps and x are as in chain_derivative: one or more (g, dg) pairs, innermost first, and a
    float between -5 and 5. A step's derivative may be exactly 0.
    The result is a list with one number for each step, in step order, so the first is for x.
    Call each g at most once, and each dg at most once.
    The answer must be analytic. Do not overwrite or reorder the list.
    """
    raise NotImplementedError


# ## Checklist
#
# - [ ] I can split a composite function into steps, and say what each step receives.
# - [ ] I can explain why the steps' derivatives multiply, and where each one is taken.
# - [ ] I can check a derivative with a central difference, and I know why $h$ can be too small.
# - [ ] I can draw a tangent from a function's value and derivative.
# - [ ] I can say what the forward pass and the backward pass each compute.
# - [ ] I can explain why going backward saves work.
#
# Next, in `backprop`, the steps become the layers of a neural network, and the numbers become
# matrices.


if __name__ == "__main__":  # keep this last
    from chain_rule_kit import main

    main()
