"""The few things that are done to all the arms at once. Interpreted or compiled, each gives the same bits."""

import math
from typing import Any

import numpy as np

from ..engine.lanes import first_least, least_of, sum_of
from ..engine.marks import compiled_as, jitable, lanewise
from .arrays import Arms, Vector

__all__ = [
    "add_pairs",
    "add_scaled",
    "add_to",
    "copy_into",
    "dot",
    "exponentiate",
    "first_least",
    "least_of",
    "scale_into",
    "sum_of",
]

FEW = 4  # so many exponentials are quicker one by one
LEAST_EXPONENT, MOST_EXPONENT = -700.0, 700.0
LOG2_E, LN2_HIGH, LN2_LOW = 1.4426950408889634, 0.693145751953125, 1.4286068203094173e-06
ROUNDER = 1.5 * 2**52  # adding it leaves a number's nearest integer in the last bits


@lanewise
def dot(one: Vector, other: Vector | Arms) -> float:
    return sum_of(one * other)


@lanewise
def copy_into(copy: Vector, values: Vector) -> None:
    copy[:] = values


@lanewise
def add_to(totals: Vector, values: Vector) -> None:
    totals += values


@lanewise
def add_scaled(totals: Vector, values: Vector, factor: float) -> None:
    totals += np.multiply(factor, values, dtype=float)


@lanewise
def scale_into(scaled: Vector, values: Vector, factor: float) -> None:
    np.multiply(factor, values, out=scaled)


def _add_pair_by_pair(values: Vector, sums: Vector) -> None:
    for x in range(len(sums)):
        sums[x] = values[2 * x] + values[2 * x + 1]


@compiled_as(_add_pair_by_pair)
def add_pairs(values: Vector, sums: Vector) -> None:
    np.add(values[::2], values[1::2], out=sums)


@jitable
def exponentiate(exponents: Vector, powers: Vector) -> None:
    """Set each power to exp(its exponent). Beyond ±700, an exponent gives 0 or exp(700)."""
    if len(exponents) <= FEW:
        for x in range(len(exponents)):
            exponent = float(exponents[x])
            powers[x] = (
                0.0
                if exponent <= LEAST_EXPONENT
                else math.exp(MOST_EXPONENT if exponent > MOST_EXPONENT else exponent)
            )
    else:
        _exponentiate_all(exponents, powers)


@lanewise
def _exponentiate_all(exponents: Any, powers: Vector) -> None:
    """exp(n ln 2 + r) = 2ⁿ exp(r), and for |r| ≤ ½ ln 2 Padé's fraction of degree 6 is exact to rounding."""
    x = np.minimum(np.maximum(exponents, LEAST_EXPONENT), MOST_EXPONENT)
    shifted = x * LOG2_E + ROUNDER
    n = shifted - ROUNDER
    r = x - n * LN2_HIGH - n * LN2_LOW
    s = r * r
    even, odd = (s + 840) * (s * s) + (75600 * s + 665280), (42 * s + 10080) * (s * r) + 332640 * r
    power_of_two = ((shifted.view(np.int64) + 1023) << 52).view(np.float64)
    powers[:] = (even + odd) / (even - odd) * (power_of_two * (exponents > LEAST_EXPONENT))
