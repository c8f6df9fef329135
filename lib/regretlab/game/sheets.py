"""The reasons to play a game.

Each sheet holds the arrays to fill, and sets out what one run needs for that.
"""

from typing import Any, NamedTuple, Protocol

import numpy as np

from ..engine.lanes import LANES
from ..engine.trusted import is_trusted
from .arrays import Arms, Vector
from .comparators import Known
from .losses import HeldLosses, LossOfOneArm, ObliviousLosses, RememberedLosses, RowsOfTable
from .matchup import BEST_ARM, Rules
from .protocol import Learner
from .records import (
    MEAN_LOSS,
    PSEUDO_REGRET,
    AddingUp,
    Bystander,
    ConstantMeans,
    KnownTotals,
    Log,
    NoMeans,
    RecordedLearner,
    Score,
    StatedMeans,
    Totals,
)
from .wrapping import is_table, source_of

SEATS, SHARING_SEATS = LANES, 64  # enough runs to overlap; and for runs that are all shown the same


class Seating(NamedTuple):
    learner: Any
    losses: Any
    comparator: Any
    record: Any


class Sheet(Protocol):
    rounds: int
    outputs: list[np.ndarray]
    seats: int  # the most runs that are played side by side

    def seat(self, learner: Any, adversary: Any, no_past: Any) -> Seating: ...


def losses_for(rules: Rules, adversary: Any, no_past: Any, asks_one: bool = False) -> Any:
    if is_table(adversary):
        return RowsOfTable(source_of(adversary).losses)
    if asks_one:
        return LossOfOneArm(no_past)
    if is_trusted(source := source_of(adversary)) and hasattr(source, "coins"):
        return HeldLosses(source.losses)
    if rules.memory:
        return RememberedLosses(rules.arms, rules.memory)
    return ObliviousLosses(rules.arms, no_past)


class Sums(NamedTuple):
    """At each checkpoint: every arm's total loss, and the comparator's."""

    arms: Vector
    best: Vector


class Scoring(NamedTuple):
    """How runs are scored. The sums are `known` if the losses are fixed."""

    checkpoints: Arms
    known: Sums | None
    has_means: bool
    constant_means: bool


class ScoreSheet:
    """The scores and the pulls of some runs."""

    def __init__(self, rules: Rules, scoring: Scoring, runs: int) -> None:
        self.rules, self.scoring, self.rounds = rules, scoring, int(scoring.checkpoints[-1])
        # With full feedback no round waits for the last one's draw, so company helps only by sharing.
        self.seats = SEATS if not rules.feedback.shows_all else SHARING_SEATS if scoring.known else 1
        columns = MEAN_LOSS + 1 if scoring.has_means else PSEUDO_REGRET
        self.scores = np.zeros((runs, len(scoring.checkpoints), columns))
        self.pulls = np.zeros((runs, rules.arms), np.int64)
        self.outputs: list[np.ndarray] = [self.scores, self.pulls, scoring.checkpoints]

    def seat(self, learner: Any, adversary: Any, no_past: Any) -> Seating:
        rules, (checkpoints, known, has_means, constant_means) = self.rules, self.scoring
        means: StatedMeans | ConstantMeans | NoMeans = NoMeans()
        if constant_means:
            means = ConstantMeans(source_of(adversary).means)
        elif has_means:
            means = StatedMeans(source_of(adversary), rules.comparator(adversary))
        is_plain = not rules.memory and not rules.fee and rules.standard == BEST_ARM
        totals = KnownTotals(known.arms) if known else Totals(rules.arms)
        score = Score(self.scores, self.pulls, checkpoints, rules.fee, totals, is_plain, means)
        losses = losses_for(rules, adversary, no_past, asks_one=bool(known) and not rules.feedback.is_vector)
        return Seating(learner, losses, Known(known.best) if known else rules.comparator(adversary), score)


class LogSheet:
    """Every round of one run. The laws stay NaN unless they are asked for."""

    seats = 1

    def __init__(self, rules: Rules, rounds: int, with_laws: bool) -> None:
        self.rules, self.rounds, self.with_laws = rules, rounds, with_laws
        self.arms, self.laws = np.zeros(rounds, np.int64), np.full((rounds, rules.arms), np.nan)
        self.actual, self.constant = np.zeros((rounds, rules.arms)), np.zeros((rounds, rules.arms))
        self.outputs: list[np.ndarray] = [self.arms, self.laws, self.actual, self.constant]

    def seat(self, learner: Any, adversary: Any, no_past: Any) -> Seating:
        if self.with_laws:
            learner = RecordedLearner(learner, self.laws, has_own_act(learner))
        log = Log(self.arms, self.actual, self.constant)
        return Seating(learner, losses_for(self.rules, adversary, no_past), Known(np.zeros(0)), log)

    def of(self, arms: Arms) -> Any:
        """The loss of each round's arm.

        With `actual` and `constant`, it lets a feedback read all rounds at once.
        """
        return self.actual[np.arange(self.rounds), arms]


class SumSheet:
    """The sums of an oblivious adversary's losses."""

    seats = 1

    def __init__(self, rules: Rules, checkpoints: Arms) -> None:
        self.rules, self.checkpoints, self.rounds = rules, checkpoints, int(checkpoints[-1])
        self.sums = Sums(np.zeros((len(checkpoints), rules.arms)), np.zeros(len(checkpoints)))
        self.outputs: list[np.ndarray] = [*self.sums, checkpoints]

    def seat(self, learner: Any, adversary: Any, no_past: Any) -> Seating:
        comparator, record = self.rules.comparator(adversary), AddingUp(*self.sums, self.checkpoints)
        return Seating(Bystander(), losses_for(self.rules, adversary, no_past), comparator, record)


def has_own_act(learner: Any) -> bool:
    return getattr(learner.act, "__func__", None) is not Learner.act
