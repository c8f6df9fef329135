"""Coins for all the arms at once, from uniform numbers that are a function of a key and a place."""

import functools
from typing import Any

import numpy as np

from ..engine.copies import read_only
from ..engine.marks import compiled, lanewise
from ..game.arrays import Rng, Vector

# SplitMix64, of Steele, Lea and Flood: a counter that moves in odd steps, and a function that scrambles it.
STEP, FIRST, SECOND = np.array([0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB], np.uint64)
U12, U27, U30, U31 = np.array([12, 27, 30, 31], np.uint64)
ONE = np.float64(1).view(np.uint64)  # with 52 random bits after these, a double is uniform on [1, 2)
STOCK = 128  # numbers made at a time, unless one round needs more


@functools.lru_cache(maxsize=16)
def steps_for(size: int) -> Any:
    """How far the counter of each place is from the key."""
    return read_only(STEP * np.arange(size, dtype=np.uint64))


@lanewise
def fill_uniformly(uniforms: Vector, steps: Any, key: np.uint64) -> None:
    words = key + steps
    words = (words ^ (words >> U30)) * FIRST
    words = (words ^ (words >> U27)) * SECOND
    uniforms[:] = ((words ^ (words >> U31)) >> U12 | ONE).view(np.float64) - 1


@lanewise
def _compare(losses: Vector, uniforms: Vector, means: Vector) -> None:
    np.less(uniforms, means, out=losses)


@compiled
class Coins:
    """Keeps a stock of uniform numbers, a row for each round, which one draw from the generator renews."""

    def __init__(self, arms: int) -> None:
        self.rows = np.zeros((max(1, STOCK // arms), arms))
        self.row, self.steps = len(self.rows), steps_for(self.rows.size)

    def __getstate__(self) -> dict[str, Any]:
        """A copy starts with no stock, or every run would begin with the same coins."""
        return vars(self) | {"row": len(self.rows)}

    def toss(self, t: int, rng: Rng, means: Vector, losses: Vector) -> None:
        """Set each loss to 1 with its mean as the chance, and otherwise to 0."""
        row = self.row
        if t == 0 or row == len(self.rows):
            fill_uniformly(self.rows.ravel(), self.steps, np.uint64(int(rng.random() * 2.0**53)))
            row = 0
        _compare(losses, self.rows[row], means)
        self.row = row + 1
