"""Coins whose means swing while their gaps stay fixed (Chapter 17)."""

import math

import numpy as np

from ..engine.marks import compiled
from ..game.protocol import Adversary, Arms, Rng
from ..game.validation import count, finite, fraction
from .coins import Coins


@compiled
class GrowingPhases(Adversary):
    """The last arm's mean loss is always `gap` below the others'. They are (1 − Δ, 1) and (0, Δ) in turn.

    Phase n, from 0, lasts ⌈growthⁿ⌉ rounds. An arm's average then depends on when it was played.

    Parameters
    ----------
    arms : int
        The number of arms, k.
    gap : float
        The gap, Δ in (0, 1].
    growth : float
        How much longer each phase is than the last, 1 or more.
    """

    def __init__(self, arms: int, gap: float, growth: float = 1.6) -> None:
        self.arms, self.gap = count("arms", arms), fraction("gap", gap)
        self.growth = finite("growth", growth)
        if self.growth < 1:
            raise ValueError(f"growth must be 1 or more; got {growth}")
        self.means, self.losses = np.zeros(self.arms), np.zeros(self.arms)
        self.phase, self.next_phase, self.coins = 0, 0.0, Coins(self.arms)

    def advance(self, t: int, rng: Rng) -> None:
        if t >= self.next_phase:
            worse = self.gap if self.phase % 2 else 1.0
            for arm in range(self.arms):
                self.means[arm] = worse - self.gap * (arm == self.arms - 1)
            self.next_phase += np.ceil(math.pow(self.growth, self.phase))
            self.phase += 1
        self.coins.toss(t, rng, self.means, self.losses)

    def loss(self, t: int, arm: int, past: Arms) -> float:
        return self.losses[arm]
