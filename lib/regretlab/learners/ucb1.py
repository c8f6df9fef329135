"""The classic algorithm for stochastic arms, and a fixed table that defeats it (Chapter 16)."""

import math

import numpy as np

from ..data.table import Table
from ..engine.marks import Common, compiled
from ..game.validation import count, fits_in_memory
from .greedy import Greedy


@compiled
class Optimism(Common):
    """√(2 ln t), worked out once for all the runs that are played side by side."""

    def __init__(self) -> None:
        self.t, self.value = 1, 0.0

    def at(self, t: int) -> float:
        if t != self.t:
            self.t, self.value = t, math.sqrt(2 * math.log(t))
        return self.value


@compiled
class UCB1(Greedy):
    """Play each arm once, and then the arm with the least average loss − √(2 ln t / its pulls).

    Parameters
    ----------
    arms : int
        The number of arms, k.
    """

    def __init__(self, arms: int) -> None:
        super().__init__(arms)
        self.shared = Optimism()

    def optimism(self, t: int) -> float:
        return self.shared.at(t)


def ucb1_trap(arms: int, rounds: int) -> Table:
    """A table on which UCB1 takes the arms in turn, and the arm whose turn it is loses 1.

    The first k rows lie just under 1, by amounts that settle every later tie.

    Examples
    --------
    >>> ucb1_trap(arms=2, rounds=4).losses
    array([[0.875, 1.   ],
           [0.875, 1.   ],
           [1.   , 0.   ],
           [0.   , 1.   ]])
    """
    arms, rounds = count("arms", arms), count("rounds", rounds)
    fits_in_memory(f"a table of {rounds:,} rounds", rounds * (2 * arms + 1))
    losses = (np.arange(rounds)[:, None] % arms == np.arange(arms)).astype(float)
    losses[:arms] = 1 - np.arange(arms)[::-1] / (2 * arms * math.sqrt(rounds))
    return Table(losses)
