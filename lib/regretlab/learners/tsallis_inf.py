"""Mirror descent with the Tsallis entropy, whose bound has no logarithm (Chapter 16)."""

import math
from typing import Self

import numpy as np

from ..engine.lanes import LANES
from ..engine.marks import Common, compiled, jitable
from ..engine.workers import LAST_SEAT, SEAT
from ..game.arrays import arm_at, draw
from ..game.common import StandIn
from ..game.protocol import Arms, Learner, Rng, Vector
from ..game.validation import count, horizon, positive
from .guard import refuse_nan
from .tsallis_law import tsallis_law

FEWEST_RUNS, MOST_ARMS = 3, 40  # beyond these, it is quicker to fill a vector with arms than with runs


@jitable
def _rate(fixed: float | None, falling: float) -> float:
    if fixed is None:
        return falling
    return fixed


@compiled
class TsallisInf(Learner):
    """Play the law p that minimises ⟨total estimated losses, p⟩ − (2/η_t) Σ √p(i).

    Parameters
    ----------
    arms : int
        The number of arms, k.
    eta : float, optional
        A fixed learning rate, η > 0. The default is η_t = 1/√t, which needs no horizon.
    reduced_variance : bool
        Use Zimmert and Seldin's estimator, which measures each loss from ½ unless its arm is rare, with
        their default rate for it, η_t = 2/√t. The book proves no `bound` for this.

    Examples
    --------
    >>> learner = TsallisInf(arms=2, eta=5 / 12)
    >>> learner.update(0, 0.5)
    >>> learner.probabilities()
    array([0.36, 0.64])
    """

    def __init__(self, arms: int, eta: float | None = None, reduced_variance: bool = False) -> None:
        self.arms = count("arms", arms)
        self.eta = None if eta is None else positive("eta", eta)
        self.reduced_variance = bool(reduced_variance)
        self.totals = np.zeros(self.arms)
        self.law = np.full(self.arms, 1 / self.arms)
        self.round, self.x = 1, math.sqrt(self.arms)

    def rate(self, t: int) -> float:
        return _rate(self.eta, (2 if self.reduced_variance else 1) / math.sqrt(t))

    def probabilities(self) -> Vector:
        return self.law.copy()

    def act(self, rng: Rng) -> int:
        return draw(self.law, self.arms, rng.random())

    def update(self, arm: int, loss: float) -> None:
        self.charge(self.totals, self.law, arm, loss)
        eta = self.rate(self.round)
        self.x = tsallis_law(self.totals, eta, self.law, self.x)

    def charge(self, totals: Vector, law: Vector, arm: int, loss: float) -> None:
        if self.reduced_variance:  # an option, for Chapter 17
            loss -= self.add_baselines(totals, law, arm)
        totals[arm] += loss / law[arm]
        refuse_nan(totals[arm])  # a guard, not part of the algorithm
        self.round += 1

    def add_baselines(self, totals: Vector, law: Vector, arm: int) -> float:
        """Charge ½ to every arm whose probability is at least (2η)², and return the charge to `arm`."""
        rare = (2 * self.rate(self.round)) ** 2
        for x in range(self.arms):
            totals[x] += 0.5 * (law[x] >= rare)
        return 0.5 * (law[arm] >= rare)

    def _in_company(self, status: Arms, runs: int) -> "TsallisTogether":
        return TsallisTogether(
            self, status, is_alone=not FEWEST_RUNS <= runs <= LANES or self.arms > MOST_ARMS
        )

    @classmethod
    def tuned(cls, arms: int, rounds: int) -> Self:
        """With the fixed rate η = √(2/T), which brings the bound under 2√(2kT)."""
        return cls(arms, eta=math.sqrt(2 / count("rounds", rounds)))

    def bound(self, rounds: int) -> float:
        """The most expected regret against an oblivious adversary.

        It is 4√(kT) with the default rate, and 2(√k − 1)/η + η√k T with a fixed one.
        """
        if self.reduced_variance:
            raise ValueError("the book proves no bound for TsallisInf with reduced_variance=True")
        root, rounds = math.sqrt(self.arms), horizon(rounds)
        if self.eta is None:
            return 4 * root * rounds**0.5
        return 2 * (root - 1) / self.eta + self.eta * root * rounds


@compiled
class Columns(Common):
    """A column for each of the runs that are played side by side. `tsallis_law` takes them all at once."""

    def __init__(self, totals: Vector, law: Vector, x: float) -> None:
        self.totals, self.laws = np.tile(totals[:, None], LANES), np.tile(law[:, None], LANES)
        self.x = (x,) * LANES

    def solve(self, eta: float) -> None:
        self.x = tsallis_law(self.totals, eta, self.laws, self.x)


@compiled
class TsallisTogether(StandIn):
    """Each run draws and is charged by itself, and the last to play a round solves for all."""

    def __init__(self, learner: TsallisInf, status: Arms, is_alone: bool) -> None:
        self.learner, self.status, self.is_alone = learner, status, is_alone
        self.columns = Columns(learner.totals[:MOST_ARMS], learner.law[:MOST_ARMS], learner.x)

    def act(self, rng: Rng) -> int:
        if self.is_alone:
            return self.learner.act(rng)
        return arm_at(self.columns.laws[:, self.status[SEAT]], rng.random())

    def update(self, arm: int, loss: float) -> None:
        learner, columns, seat = self.learner, self.columns, self.status[SEAT]
        if self.is_alone:
            learner.update(arm, loss)
        else:
            learner.charge(columns.totals[:, seat], columns.laws[:, seat], arm, loss)
            if seat == self.status[LAST_SEAT]:
                columns.solve(learner.rate(learner.round))
