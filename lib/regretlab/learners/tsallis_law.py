"""The law of Tsallis-INF, found by Newton's method (Chapter 16)."""

from typing import Any

import numpy as np

from ..engine.marks import jitable, lanewise
from ..game.arrays import Vector
from ..game.vectors import least_of, sum_of

SUM_TOLERANCE = 1e-13
LAST_STEP = 1e-7  # a step squares the error, so one from here needs no check, and another would not move


@jitable
def tsallis_law(totals: Vector, eta: float, law: Vector, x: Any = 1.0) -> Any:
    """Fill `law` with 1 / (x + η (total − least total))².

    Return the x that makes it sum to 1, searching from the one given.
    """
    least, is_far = least_of(totals), True
    if len(totals) == 2:
        x, is_far = root_for_two(totals, least, eta), False
    while is_far:
        x, is_far = newton_step(totals, least, eta, x)
    fill_law(law, totals, least, eta, x)
    return x


@lanewise
def newton_step(totals: Vector, least: float, eta: float, x: float) -> tuple[float, bool]:
    """A better x for 1/√sum = 1, and whether to go on."""
    roots = 1 / (x + eta * (totals - least))
    squares, cubes = sum_of(roots * roots), sum_of(roots * roots * roots)
    step = (np.sqrt(squares) - 1) * (squares / cubes)
    step = step * (abs(squares - 1) > SUM_TOLERANCE)  # stay at a root
    return np.maximum(x + step, 1.0), abs(squares - 1) > LAST_STEP


@lanewise
def root_for_two(totals: Vector, least: float, eta: float) -> float:
    """The x with 1/x² + 1/(x + gap)² = 1. That is a quadratic equation in (x + gap/2)²."""
    half = np.minimum(eta * sum_of(totals - least) / 2, 1e100)
    excess = 1 + np.sqrt(1 + 4 * half * half)
    return excess / (np.sqrt(half * half + excess) + half)


@lanewise
def fill_law(law: Vector, totals: Vector, least: float, eta: float, x: float) -> None:
    roots = 1 / (x + eta * (totals - least))
    law[:] = roots * roots
