"""One round's losses, as the feedback, the comparator and the score read them.

``actual[x]`` is what arm x loses after the actual past, and ``constant[x]`` is what it would lose had it
always been played. ``of(arm)`` is the loss of the arm played.
"""

from typing import Any, NamedTuple

import numpy as np

from ..engine.copies import read_only
from ..engine.marks import compiled, fetch_soon
from .arrays import Vector

AHEAD = 4  # rounds


class Row(NamedTuple):
    """A round's losses that are already known."""

    actual: Vector
    constant: Vector

    def of(self, arm: Any) -> Any:
        return self.actual[arm]


@compiled
class ObliviousLosses:
    """For an adversary with no memory, the two vectors are one."""

    def __init__(self, arms: int, no_past: Any) -> None:
        self.actual = self.constant = np.zeros(arms)
        self.no_past = no_past

    def ask(self, adversary: Any, t: int, arm: int) -> None:
        actual, no_past = self.actual, self.no_past
        for x in range(len(actual)):
            actual[x] = adversary.loss(t, x, no_past)

    def of(self, arm: int) -> float:
        return self.actual[arm]


@compiled
class HeldLosses:
    """Nor does a vector that the adversary fills as it advances."""

    def __init__(self, losses: Vector) -> None:
        self.actual = self.constant = losses

    def ask(self, adversary: Any, t: int, arm: int) -> None:
        pass

    def of(self, arm: int) -> float:
        return self.actual[arm]


@compiled
class RowsOfTable:
    """A table's row needs no copy."""

    def __init__(self, table: Vector) -> None:
        self.table, self.t, self.loss = table, 0, 0.0
        self.looks_ahead = table.shape[1] > 8  # a processor does so by itself for shorter rows

    @property
    def actual(self) -> Vector:
        return self.table[self.t]

    constant = actual

    def ask(self, adversary: Any, t: int, arm: int) -> None:
        self.t, self.loss = t, self.table[t, arm]
        if self.looks_ahead:
            fetch_soon(self.table, t + AHEAD, arm)  # many learners will play it again

    def of(self, arm: int) -> float:
        return self.loss


@compiled
class RememberedLosses:
    """For an adversary that is shown the last `memory` arms."""

    def __init__(self, arms: int, memory: int) -> None:
        self.actual, self.constant = np.zeros(arms), np.zeros(arms)
        self.recent = np.zeros(memory, np.int64)
        self.past = read_only(self.recent)
        # Row x is the past of someone who always played x. It repeats one number, and takes no room.
        self.constant_pasts = np.broadcast_to(np.arange(arms)[:, None], (arms, max(memory, 2)))

    def ask(self, adversary: Any, t: int, arm: int) -> None:
        recent, memory = self.recent, len(self.recent)
        if t == 0:  # apart, so that the compiler can take an adversary's own test for this out of the loops
            self.fill(adversary, 0, 0)
        else:
            self.fill(adversary, t, min(t, memory))
        if t >= memory:
            for age in range(1, memory):
                recent[age - 1] = recent[age]
        recent[min(t, memory - 1)] = arm

    def fill(self, adversary: Any, t: int, known: int) -> None:
        actual, past = self.actual, self.past[:known]
        for x in range(len(actual)):
            actual[x] = adversary.loss(t, x, past)
        constant, pasts = self.constant, self.constant_pasts[:, :known]
        for x in range(len(actual)):
            constant[x] = adversary.loss(t, x, pasts[x])

    def of(self, arm: int) -> float:
        return self.actual[arm]


@compiled
class LossOfOneArm:
    """For a bandit on losses that were added up beforehand: nobody reads the other arms."""

    def __init__(self, no_past: Any) -> None:
        self.actual = self.constant = None
        self.no_past, self.loss = no_past, 0.0

    def ask(self, adversary: Any, t: int, arm: int) -> None:
        self.loss = adversary.loss(t, arm, self.no_past)

    def of(self, arm: int) -> float:
        return self.loss
