"""Savings for a run in the interpreter, where each call and each NumPy scalar counts.

None changes a result.
"""

import itertools
from types import MethodType, SimpleNamespace
from typing import Any

from .arrays import Rng
from .comparators import Known
from .loop import Run
from .losses import RowsOfTable
from .protocol import Adversary, Learner
from .records import Score


class QuietRun(Run):
    """For players with no `advance`, `context` or `see` to call."""

    def choose(self, t: int) -> None:
        self.arm = self.learner.act(self.learner_rng)


def lighten(learner: Any, adversary: Any, losses: Any, comparator: Any, record: Any) -> None:
    """Skip the check for learners stepped by hand, and whatever helps only machine code."""
    if hasattr(learner.update, "unchecked") and "update" not in vars(learner):
        vars(learner)["update"] = MethodType(learner.update.unchecked, learner)
    for player in learner, adversary:  # Python is slow to read the attributes of an unpickled object
        object.__setattr__(player, "__dict__", {**vars(player)})
    if isinstance(losses, RowsOfTable):
        losses.looks_ahead = False
    if isinstance(record, Score):
        record.pulls, record.pulled = record.pulls.data, record.pulled.tolist()  # type: ignore[assignment]
    if isinstance(comparator, Known):
        comparator.add = id  # type: ignore[method-assign, assignment] # does nothing, and does it without a Python call


def is_quiet(learner: Any, adversary: Any) -> bool:
    return _inherits(learner, Learner, "see") and _inherits(adversary, Adversary, "advance", "context")


def only_draws_arms(learner: Any) -> bool:
    """Whether its generator is used for one uniform number a round, and for nothing else."""
    return _inherits(learner, Learner, "start", "see", "act")


def _inherits(player: Any, base: type, *names: str) -> bool:
    return all(getattr(getattr(player, name), "__func__", None) is getattr(base, name) for name in names)


def in_blocks(rng: Rng) -> Any:
    """The same uniform numbers, drawn many at a time."""
    blocks = (rng.random(256).tolist() for _ in itertools.count())
    return SimpleNamespace(random=itertools.chain.from_iterable(blocks).__next__)
