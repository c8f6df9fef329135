"""Tsallis-INF in blocks that grow, for switching costs and an unknown horizon (Chapter 16)."""

import math
from typing import Self

import numpy as np

from ..engine.marks import compiled
from ..game.arrays import draw
from ..game.protocol import Learner, Rng, Vector
from ..game.validation import count, horizon, nonnegative
from .baselines import certainly
from .guard import refuse_nan
from .tsallis_law import tsallis_law


@compiled
class TsallisSwitch(Learner):
    """Hold the n-th choice of Tsallis-INF for a_n = (3c/2)√(n/k) rounds, rounded up and at least one.

    It learns from each block's total loss, at the rate η_n = √(2/n) / (a_n + 1).

    Parameters
    ----------
    arms : int
        The number of arms, k.
    cost : float
        The fee for a switch, c ≥ 0.
    """

    def __init__(self, arms: int, cost: float = 1.0) -> None:
        self.arms = count("arms", arms)
        self.cost = nonnegative("cost", cost)
        self.totals = np.zeros(self.arms)
        self.law = np.full(self.arms, 1 / self.arms)  # of this block's arm
        self.block, self.age, self.arm = 1, 0, 0  # n, the rounds played in it, and its arm
        self.length, self.x = self.length_of(1), math.sqrt(self.arms)

    def length_of(self, block: int) -> float:
        # Under one root, so that a length that is a whole number comes out as one.
        return math.sqrt(2.25 * self.cost * self.cost * block / self.arms)

    def probabilities(self) -> Vector:
        return self.law.copy() if self.age == 0 else certainly(self.arm, self.arms)

    def act(self, rng: Rng) -> int:
        if self.age == 0:
            return draw(self.law, self.arms, rng.random())
        return self.arm

    def update(self, arm: int, loss: float) -> None:
        self.totals[arm] += loss / self.law[arm]
        refuse_nan(self.totals[arm])  # a guard, not part of the algorithm
        self.arm, self.age = arm, self.age + 1
        if self.age >= self.length:
            self.block, self.age = self.block + 1, 0
            self.length = self.length_of(self.block)
            eta = math.sqrt(2 / self.block) / (self.length + 1)
            self.x = tsallis_law(self.totals, eta, self.law, self.x)

    @classmethod
    def tuned(cls, arms: int, rounds: int, cost: float = 1.0) -> Self:
        """The same learner for every horizon."""
        count("rounds", rounds)
        return cls(arms, cost)

    def bound(self, rounds: int) -> float:
        """5.25 (ck)^(1/3) T^(2/3) + 3√(2kT) + 4.25c: the most expected regret, fees included, for every T."""
        leading = 5.25 * (self.cost * self.arms) ** (1 / 3) * horizon(rounds) ** (2 / 3)
        return leading + 3 * (2 * self.arms * rounds) ** 0.5 + 4.25 * self.cost
