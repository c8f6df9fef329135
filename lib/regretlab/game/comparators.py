"""What a learner's loss is set against. A comparator is shown every round, and asked at each checkpoint."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..engine.copies import read_only
from ..engine.marks import compiled
from .arrays import Arms, Vector
from .losses import Row
from .validation import count, fits_in_memory, name_of
from .vectors import add_to, dot, least_of


@compiled
class BestArm:
    """The best single arm, played from the first round on."""

    def __init__(self, arms: int) -> None:
        self.sums = np.zeros(arms)

    def add(self, losses: Any) -> None:
        add_to(self.sums, losses.constant)

    def loss(self, checkpoint: int) -> float:
        return least_of(self.sums)


@compiled
class BestPath:
    """``sums[m, x]`` is the least loss, fees included, of a path that ends in x after at most m switches."""

    def __init__(self, arms: int, switches: int, fee: float) -> None:
        fits_in_memory(f"the best paths with up to {switches:,} switches", 8 * (switches + 1) * arms)
        self.sums, self.fee = np.zeros((switches + 1, arms)), fee

    def add(self, losses: Any) -> None:
        sums = self.sums
        for m in range(len(sums) - 1, 0, -1):
            row, by_switching = sums[m], least_of(sums[m - 1]) + self.fee
            for x in range(len(row)):
                row[x] = min(row[x], by_switching) + losses.constant[x]
        add_to(sums[0], losses.constant)

    def loss(self, checkpoint: int) -> float:
        return least_of(self.sums[-1])


@compiled
class BestExpert:
    """The expert with the least expected loss. Each draws afresh from its advice, and pays any fee."""

    def __init__(self, adversary: Any, experts: int, fee: float) -> None:
        self.adversary, self.sums, self.fee, self.t = adversary, np.zeros(experts), fee, 0

    def add(self, losses: Any) -> None:
        advice = self.adversary.context(self.t)
        for expert in range(len(self.sums)):
            self.sums[expert] += dot(advice[expert], losses.constant)
        if self.fee and self.t:
            before = self.adversary.context(self.t - 1)
            for expert in range(len(self.sums)):
                self.sums[expert] += self.fee * (1 - dot(advice[expert], before[expert]))
        self.t += 1

    def loss(self, checkpoint: int) -> float:
        return least_of(self.sums)


@compiled
class Known:
    """Any comparator on losses that every run shares: its loss at each checkpoint was found beforehand."""

    def __init__(self, losses: Vector) -> None:
        self.losses = read_only(losses)

    def add(self, losses: Any) -> None:
        pass

    def loss(self, checkpoint: int) -> float:
        return self.losses[checkpoint]


@dataclass(frozen=True)
class Shifting:
    """Give this as ``comparator=`` for regret against the best path with at most so many switches.

    The adversary must be oblivious. If switching costs a fee, the path pays it too.

    Examples
    --------
    >>> import regretlab as rl
    >>> table = rl.Table([[0, 1], [0, 1], [1, 0]])
    >>> rl.play(rl.FollowTheLeader(arms=2), table, comparator=Shifting(switches=1)).regret
    array([1.])
    >>> Shifting(switches=1).best_path(table)
    array([0, 0, 1])
    """

    switches: int

    def __post_init__(self) -> None:
        object.__setattr__(self, "switches", count("switches", self.switches, least=0))

    def best_path(self, table: Any) -> Arms:
        """The arms of a best path through a `Table`."""
        if not hasattr(table, "totals_at"):
            raise ValueError(f"best_path needs an rl.Table, as rl.realise makes; got {name_of(table)}")
        rounds, m = table.rounds, min(self.switches, table.rounds - 1)
        fits_in_memory(f"the best path through {rounds:,} rounds", rounds * (m + 1) * table.arms)
        paths, before = BestPath(table.arms, m, table.switching_cost), []
        for row in table.losses[:rounds]:
            before.append(paths.sums.copy())
            paths.add(Row(row, row))
        arm, backwards = paths.sums[m].argmin(), []
        for sums in reversed(before):
            backwards.append(arm)
            if m and sums[m - 1].min() + paths.fee < sums[m, arm]:
                arm, m = sums[m - 1].argmin(), m - 1
        return np.array(backwards[::-1])
