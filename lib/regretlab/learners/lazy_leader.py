"""Follow the leader on a randomly shifted grid (Chapter 10)."""

import math
from typing import Self

import numpy as np

from ..engine.marks import compiled, lanewise
from ..game.protocol import Learner, Rng, Vector
from ..game.validation import count, horizon, nonnegative, positive
from ..game.vectors import add_to, first_least
from .baselines import certainly
from .fee_aware import FeeAware
from .guard import refuse_nan, refuse_unstarted


@lanewise
def leader_on_grid(totals: Vector, shifts: Vector, epsilon: float) -> int:
    rounded = shifts + np.ceil(epsilon * totals - shifts)  # in units of 1/ε
    return first_least(rounded)


@compiled
class FollowTheLazyLeader(FeeAware, Learner):
    """Round each arm's total loss up to a randomly shifted grid, and play the least of the rounded totals.

    All of its randomness is drawn in `start`.

    Parameters
    ----------
    arms : int
        The number of arms, k.
    epsilon : float
        ε > 0. The lines of the grid are 1/ε apart.
    """

    feedback = "full"

    def __init__(self, arms: int, epsilon: float) -> None:
        self.arms = count("arms", arms)
        self.epsilon = positive("epsilon", epsilon)
        self.totals = np.zeros(self.arms)
        self.shifts = np.full(self.arms, np.nan)  # in units of 1/ε
        self.leader = 0

    def start(self, rng: Rng) -> None:
        for x in range(self.arms):
            self.shifts[x] = rng.random()
        self.choose_leader()

    def probabilities(self) -> Vector:
        refuse_unstarted(self.shifts[0])
        return certainly(self.leader, self.arms)

    def act(self, rng: Rng) -> int:
        refuse_unstarted(self.shifts[0])
        return self.leader

    def update(self, arm: int, loss: Vector) -> None:
        refuse_unstarted(self.shifts[0])
        add_to(self.totals, loss)
        self.choose_leader()
        refuse_nan(self.totals[self.leader])

    def choose_leader(self) -> None:
        self.leader = leader_on_grid(self.totals, self.shifts, self.epsilon)

    @classmethod
    def tuned(cls, arms: int, rounds: int, cost: float = 1.0) -> Self:
        """With ε = 1/√((1 + c)kT), which makes the bound 2√((1 + c)kT)."""
        price = 1 + nonnegative("cost", cost)
        return cls(
            arms, epsilon=1 / math.sqrt(price * count("arms", arms) * count("rounds", rounds))
        ).expecting(cost)

    def bound(self, rounds: int, cost: float | None = None) -> float:
        """1/ε + (1 + c)εkT: the most expected regret when a switch costs c, by default its `cost`."""
        return 1 / self.epsilon + (1 + self.fee(cost)) * self.epsilon * self.arms * horizon(rounds)
