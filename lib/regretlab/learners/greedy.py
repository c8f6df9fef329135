"""The bandit player that trusts its averages (Chapter 17)."""

import math

import numpy as np

from ..engine.marks import compiled, lanewise
from ..game.protocol import Learner, Rng, Vector
from ..game.validation import count
from ..game.vectors import first_least
from .baselines import certainly
from .guard import refuse_nan


@lanewise
def most_hopeful(averages: Vector, widths: Vector, optimism: float) -> int:
    return first_least(averages - optimism * widths)


@compiled
class Greedy(Learner):
    """Play each arm once, and then the arm with the least average loss; in a tie, the first of them.

    Parameters
    ----------
    arms : int
        The number of arms, k.
    """

    def __init__(self, arms: int) -> None:
        self.arms = count("arms", arms)
        self.totals, self.pulls = np.zeros(self.arms), np.zeros(self.arms)
        self.averages = np.full(self.arms, -math.inf)  # so that an arm that was never played comes first
        self.widths, self.hope, self.round = np.zeros(self.arms), 0.0, 1

    def optimism(self, t: int) -> float:
        """An arm with n pulls is ranked by its average loss, less this over √n."""
        return 0.0

    @property
    def choice(self) -> int:
        return most_hopeful(self.averages, self.widths, self.hope)

    def probabilities(self) -> Vector:
        return certainly(self.choice, self.arms)

    def act(self, rng: Rng) -> int:
        return self.choice

    def update(self, arm: int, loss: float) -> None:
        refuse_nan(loss)
        self.totals[arm] = total = self.totals[arm] + loss
        self.pulls[arm] = pulls = self.pulls[arm] + 1
        self.averages[arm], self.widths[arm] = total / pulls, 1 / math.sqrt(pulls)
        self.round += 1
        self.hope = self.optimism(self.round)
