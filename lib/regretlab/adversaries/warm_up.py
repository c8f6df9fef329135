"""An adversary with memory: a new arm is useless until it has warmed up (Chapter 10)."""

from ..engine.copies import copy_of
from ..engine.marks import compiled
from ..game.protocol import Adversary, Arms
from ..game.validation import count
from ..game.wrapping import Wrapper
from .oblivious import check_oblivious


@compiled
class WarmUp(Wrapper):
    """An arm loses 1 if another was played in the last `memory` rounds, and otherwise as under `adversary`.

    Of all adversaries with this memory that treat a constant player alike, this one hurts the others most.

    Parameters
    ----------
    adversary : Adversary
        Any oblivious adversary. Its fee, if it has one, is still charged.
    memory : int
        How many rounds a switch spoils, m.

    Examples
    --------
    >>> import regretlab as rl
    >>> cold = WarmUp(rl.Table([[0.5, 0]] * 5), memory=2)
    >>> rl.trace(rl.FollowTheLeader(arms=2), cold, feedback="counterfactual").losses
    array([0.5, 1. , 1. , 0. , 0. ])
    """

    def __init__(self, adversary: Adversary, memory: int) -> None:
        check_oblivious(adversary)
        self.wrap(copy_of(adversary))
        self.memory, self.switching_cost = count("memory", memory, least=0), adversary.switching_cost

    def loss(self, t: int, arm: int, past: Arms) -> float:
        for age in range(len(past)):
            if past[age] != arm:
                return 1.0
        return self.adversary.loss(t, arm, past[:0])
