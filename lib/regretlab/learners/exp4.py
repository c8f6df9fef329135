"""Exp4: exponential weights on experts, all charged from the one loss that is seen (Chapter 19)."""

import math
from typing import Any, Self

import numpy as np

from ..engine.copies import read_only
from ..engine.marks import compiled, compiled_as
from ..game.arrays import LAW_TOLERANCE, draw, law_fault
from ..game.protocol import Learner, Rng, Vector
from ..game.validation import count, fits_in_memory, horizon, positive
from ..game.vectors import dot, scale_into
from .hedge import log_arms
from .weights import ExponentialWeights


@compiled_as(lambda advice, experts, arms: advice)  # in compiled play, `Advised` has checked it
def checked(advice: Any, experts: int, arms: int) -> Vector:
    wanted = f"Exp4.see needs {experts} experts × {arms} arms of probabilities"
    try:
        laws = np.array(advice, np.float64, order="C")
    except (TypeError, ValueError):
        raise ValueError(f"{wanted}; got {advice!r:.80}") from None
    if laws.shape != (experts, arms):
        raise ValueError(f"{wanted}; got the shape {laws.shape}")
    is_law = (laws.min(axis=1) >= 0) & (abs(laws.sum(axis=1) - 1) <= LAW_TOLERANCE)
    if not is_law[expert := is_law.argmin()]:
        raise ValueError(f"the probabilities of expert {expert} {law_fault(laws[expert], arms)}")
    return read_only(laws)


@compiled_as(lambda chance: None)  # in a game the arm was drawn
def refuse_impossible(chance: float) -> None:
    if chance == 0:
        raise ValueError("the arm played had probability 0 under the advice that Exp4 saw last")


@compiled
class Exp4(Learner):
    """Follow an expert drawn by exponential weights, and charge every expert who backed the arm played.

    Play it against `Advised`. By hand, give `see` each round's advice: a law on the arms for each expert.
    Until it has seen any, every expert advises the uniform law.

    Parameters
    ----------
    arms : int
        The number of arms, k.
    experts : int
        The number of experts, N.
    eta : float
        The learning rate, η > 0.

    Examples
    --------
    >>> learner = Exp4(arms=2, experts=3, eta=math.log(4))
    >>> learner.see([[1, 0], [0.5, 0.5], [0, 1]])
    >>> learner.update(0, 0.5)
    >>> learner.weights.shares() * 7
    array([1., 2., 4.])
    """

    def __init__(self, arms: int, experts: int, eta: float) -> None:
        self.arms, self.experts = count("arms", arms), count("experts", experts)
        self.eta = positive("eta", eta)
        fits_in_memory(f"the advice of {self.experts:,} experts", self.experts * self.arms)
        self.weights = ExponentialWeights(self.experts)
        self.advice = read_only(np.full((self.experts, self.arms), 1 / self.arms))
        self.shares, self.backing, self.estimates = (np.zeros(self.experts) for _ in range(3))

    def see(self, advice: Vector) -> None:
        self.advice = checked(advice, self.experts, self.arms)

    def probabilities(self) -> Vector:
        law = np.zeros(self.arms)
        for expert in range(self.experts):
            share = self.weights.share(expert)
            for arm in range(self.arms):
                law[arm] += share * self.advice[expert, arm]
        return law

    def act(self, rng: Rng) -> int:
        law = self.advice[self.weights.draw(rng.random())]
        for arm in range(self.arms):
            if law[arm] == 1:  # an expert who is sure needs no second draw
                return arm
        return draw(law, self.arms, rng.random())

    def update(self, arm: int, loss: float) -> None:
        for expert in range(self.experts):
            self.backing[expert] = self.advice[expert, arm]
        self.weights.fill(self.shares)
        chance = dot(self.shares, self.backing)  # of the arm played
        refuse_impossible(chance)
        scale_into(self.estimates, self.backing, loss / chance)
        self.weights.multiply_all(-self.eta, self.estimates)

    @classmethod
    def tuned(cls, arms: int, experts: int, rounds: int) -> Self:
        """With η = √(2 ln N / (kT)), which makes the bound √(2kT ln N)."""
        ratio = log_arms(count("experts", experts)) / count("arms", arms) / count("rounds", rounds)
        return cls(arms, experts, eta=math.sqrt(2 * ratio))

    def bound(self, rounds: int) -> float:
        """ln N / η + ηkT / 2: the most expected regret to the best expert, on any fixed table and advice."""
        return math.log(self.experts) / self.eta + self.eta * self.arms * horizon(rounds) / 2
