"""Independent coins (Chapter 1)."""

from numbers import Real

import numpy as np
from numpy.typing import ArrayLike

from ..engine.copies import read_only
from ..engine.marks import compiled
from ..game.protocol import Adversary, Arms, Rng
from .coins import Coins


@compiled
class Bernoulli(Adversary):
    """In every round each arm loses 1 with its own probability, and otherwise 0, independently.

    Parameters
    ----------
    means : array-like
        Each arm's mean loss, in [0, 1].
    """

    def __init__(self, means: ArrayLike) -> None:
        entries = np.asarray(means, dtype=object)
        if entries.ndim != 1 or entries.size == 0:
            raise ValueError(f"means must hold one number for each arm; got {means!r}")
        for arm, mean in enumerate(entries):
            if not (isinstance(mean, Real) and 0 <= float(mean) <= 1):
                raise ValueError(f"the mean of arm {arm} must be a number in [0, 1]; got {mean!r}")
        self.means = read_only(entries.astype(np.float64))
        self.arms = len(self.means)
        self.losses, self.coins = np.zeros(self.arms), Coins(self.arms)

    def advance(self, t: int, rng: Rng) -> None:
        self.coins.toss(t, rng, self.means, self.losses)

    def loss(self, t: int, arm: int, past: Arms) -> float:
        return self.losses[arm]
