"""With full feedback on fixed losses, Hedge learns the same in every run. So runs side by side share one."""

import inspect
from typing import Any

from ..engine.marks import Common, compiled
from ..engine.source import mentions
from ..engine.workers import LAST_SEAT, SEAT
from .arrays import Arms, Rng, Vector
from .protocol import Learner


class StandIn:
    """Takes the place of a learner that draws nothing at the start, and is shown no context."""

    def start(self, rng: Rng) -> None:
        pass

    def see(self, context: Any) -> None:
        pass


@compiled
class CommonLearner(StandIn, Common):
    """Each run draws its own arm, and the last to play a round makes the update."""

    def __init__(self, learner: Learner, status: Arms) -> None:
        self.learner, self.status = learner, status

    def act(self, rng: Rng) -> int:
        return self.learner.act(rng)

    def update(self, arm: int, loss: Vector) -> None:
        if self.status[SEAT] == self.status[LAST_SEAT]:
            self.learner.update(arm, loss)


def with_common_parts(learner: Any, status: Arms) -> Any:
    """Make common whatever depends on the losses alone, in a run's copy of a library learner."""
    cls = type(learner)
    if ignores_arm(learner) and cls.start is Learner.start and cls.see is Learner.see:
        return CommonLearner(learner, status)
    held = {name: item for name, item in vars(learner).items() if isinstance(item, Learner)}
    vars(learner).update({name: with_common_parts(item, status) for name, item in held.items()})
    return learner


def ignores_arm(learner: Any) -> bool:
    """Whether `update` never reads which arm was played, as Hedge's does not."""
    if "update" in vars(learner) or not inspect.ismethod(learner.update):
        return False
    update = inspect.unwrap(learner.update, stop=lambda function: not hasattr(function, "unchecked"))
    code = getattr(update, "__code__", None)
    return code is not None and code.co_argcount > 1 and code.co_varnames[1] not in mentions(code).locals
