"""How a `lanewise` function reduces a vector to a number. `tracing.py` follows the same order.

A bandit learner magnifies any rounding error until it plays other arms. With one order, a seed gives the same
game whether or not it is compiled.
"""

import math
from typing import Any

import numpy as np

from .marks import lanewise

LANES = 8


@lanewise
def sum_of(values: Any) -> float:
    """Entry i is added to lane i mod 8, and the lanes are folded in half three times."""
    if not isinstance(values, np.ndarray):
        return values.sum()
    whole = len(values) // LANES * LANES
    lanes = values[:whole].reshape(-1, LANES).cumsum(axis=0)[-1].tolist() if whole else [-0.0] * LANES
    for lane, value in enumerate(values[whole:].tolist()):
        lanes[lane] += value
    a, b, c, d, e, f, g, h = lanes
    return ((a + e) + (c + g)) + ((b + f) + (d + h))


@lanewise
def least_of(values: Any) -> float:
    """A NaN counts as −∞."""
    if not isinstance(values, np.ndarray):
        return values.min()
    return max(-math.inf, values.item(values.argmin()))


@lanewise
def first_least(values: Any) -> int:
    """The first place of the least value. A NaN counts as −∞."""
    if not isinstance(values, np.ndarray):
        return values.argmin()
    place = int(values.argmin())
    return place if values[place] == values[place] else int((values > -math.inf).argmin())
