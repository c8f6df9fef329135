"""What is written down during a run. The arrays that these objects are given outlive it."""

import math
from typing import Any

import numpy as np

from ..engine.copies import read_only
from ..engine.marks import compiled
from .arrays import Arms, Rng, Vector, as_vector, draw
from .common import StandIn
from .vectors import add_to, copy_into, dot

# The columns of the scores. The last two are there if the adversary states its means.
LOSS, SWITCHES, REGRET, EXTERNAL_REGRET, PSEUDO_REGRET, MEAN_LOSS = range(6)


@compiled
class Totals:
    """Each arm's running total."""

    def __init__(self, arms: int) -> None:
        self.sums = np.zeros(arms)

    def add(self, values: Vector) -> None:
        add_to(self.sums, values)

    def at(self, checkpoint: int) -> Vector:
        return self.sums


@compiled
class KnownTotals:
    """The same, for losses that every run shares: `sums` has a row for each checkpoint."""

    def __init__(self, sums: Vector) -> None:
        self.sums = read_only(sums)

    def add(self, values: Any) -> None:
        pass

    def at(self, checkpoint: int) -> Vector:
        return self.sums[checkpoint]


@compiled
class Score:
    """A run's loss, switches and regrets at each checkpoint, and its pulls at the end.

    `actual` totals each arm's losses after the actual past, which external regret needs unless it `is_plain`:
    the same as the regret, as it is against the best arm with no memory and no fee.
    """

    def __init__(
        self,
        scores: Vector,
        pulls: Arms,
        checkpoints: Arms,
        fee: float,
        actual: Totals | KnownTotals,
        is_plain: bool,
        means: "StatedMeans | ConstantMeans | NoMeans",
    ) -> None:
        self.scores, self.pulls, self.checkpoints, self.fee = scores, pulls, checkpoints, fee
        self.actual, self.is_plain, self.means = actual, is_plain, means
        self.has_means = isinstance(means, StatedMeans)
        self.pulled = np.zeros(pulls.shape[1], np.int64)
        self.paid, self.switches, self.previous = 0.0, -1, -1  # the first round is not a switch
        self.checkpoint, self.due = 0, int(checkpoints[0]) - 1

    def add(self, run: int, t: int, arm: int, losses: Any, comparator: Any) -> None:
        self.paid += losses.of(arm)
        self.switches += arm != self.previous
        self.pulled[arm] += 1
        self.previous = arm
        if self.has_means:
            self.means.add(arm)
        if not self.is_plain:
            self.actual.add(losses.actual)
        if t == self.due:
            row, fees = self.scores[run, self.checkpoint], self.fee * self.switches
            best = comparator.loss(self.checkpoint)
            row[LOSS], row[SWITCHES] = self.paid + fees, self.switches
            row[REGRET] = row[LOSS] - best
            row[EXTERNAL_REGRET] = row[LOSS] - (best if self.is_plain else self.best_deviation(t))
            self.means.note(row, t + 1, self.pulled, fees)
            self.checkpoint += 1
            if self.checkpoint < len(self.checkpoints):
                self.due = self.checkpoints[self.checkpoint] - 1
            else:
                for x in range(len(self.pulled)):
                    self.pulls[run, x] = self.pulled[x]

    def best_deviation(self, t: int) -> float:
        """The least loss of one arm put in after the actual past. It pays a fee after every other arm."""
        totals, best = self.actual.at(self.checkpoint), math.inf
        for x in range(len(totals)):
            total = totals[x] + self.fee * (t - self.pulled[x] + (x == self.previous))
            best = total if total < best else best
        return best


@compiled
class StatedMeans:
    """Keeps the pseudo-regret: the score as it would be if every loss were its mean."""

    def __init__(self, adversary: Any, comparator: Any) -> None:
        self.adversary, self.comparator, self.paid = adversary, comparator, 0.0

    @property
    def constant(self) -> Vector:
        """The round's losses, as the comparator reads them."""
        return self.adversary.means

    def add(self, arm: int) -> None:
        self.paid += self.adversary.means[arm]
        self.comparator.add(self)

    def note(self, row: Vector, rounds: int, pulls: Arms, fees: float) -> None:
        row[MEAN_LOSS] = self.paid + fees
        row[PSEUDO_REGRET] = row[MEAN_LOSS] - self.comparator.loss(0)


@compiled
class ConstantMeans:
    """The same against the best arm, if the means never change. Then the pulls tell all."""

    def __init__(self, means: Vector) -> None:
        self.means, self.least = means, float(means.min())

    def add(self, arm: int) -> None:
        pass

    def note(self, row: Vector, rounds: int, pulls: Arms, fees: float) -> None:
        row[MEAN_LOSS] = dot(self.means, pulls) + fees
        row[PSEUDO_REGRET] = row[MEAN_LOSS] - rounds * self.least


@compiled
class NoMeans:
    def add(self, arm: int) -> None:
        pass

    def note(self, row: Vector, rounds: int, pulls: Arms, fees: float) -> None:
        pass


@compiled
class Log:
    """Every round's arm and losses."""

    def __init__(self, arms: Arms, table: Vector, constant_table: Vector) -> None:
        self.arms, self.table, self.constant_table = arms, table, constant_table

    def add(self, run: int, t: int, arm: int, losses: Any, comparator: Any) -> None:
        self.arms[t] = arm
        copy_into(self.table[t], losses.actual)
        copy_into(self.constant_table[t], losses.constant)


@compiled
class AddingUp:
    """Each arm's total at each checkpoint, and the comparator's."""

    def __init__(self, sums: Vector, bests: Vector, checkpoints: Arms) -> None:
        self.sums, self.bests, self.checkpoints, self.checkpoint = sums, bests, checkpoints, 0
        self.totals = np.zeros(sums.shape[1])

    def add(self, run: int, t: int, arm: int, losses: Any, comparator: Any) -> None:
        add_to(self.totals, losses.actual)
        if t + 1 == self.checkpoints[self.checkpoint]:
            copy_into(self.sums[self.checkpoint], self.totals)
            self.bests[self.checkpoint] = comparator.loss(self.checkpoint)
            self.checkpoint += 1


@compiled
class Bystander(StandIn):
    """Takes the learner's place when only the adversary's losses are wanted."""

    def act(self, rng: Rng) -> int:
        return 0

    def update(self, arm: int, loss: Any) -> None:
        pass


@compiled
class RecordedLearner:
    """Notes a learner's law before each round.

    A learner with no `act` of its own is asked for it only once.
    """

    def __init__(self, learner: Any, laws: Vector, has_own_act: bool) -> None:
        self.learner, self.laws, self.has_own_act, self.t = learner, laws, has_own_act, 0

    def start(self, rng: Rng) -> None:
        self.learner.start(rng)

    def see(self, context: Any) -> None:
        if context is not None:
            self.learner.see(context)

    def act(self, rng: Rng) -> int:
        arms = self.laws.shape[1]
        law = as_vector(self.learner.probabilities(), arms)
        arm = draw(law, arms, 0.0 if self.has_own_act else rng.random())  # this also checks the law
        copy_into(self.laws[self.t], law)
        self.t += 1
        return self.learner.act(rng) if self.has_own_act else arm

    def update(self, arm: int, loss: Any) -> None:
        self.learner.update(arm, loss)
