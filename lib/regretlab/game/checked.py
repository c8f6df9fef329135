"""Stand-ins that check every action and loss of a class that the library's tests have not audited."""

from collections.abc import Iterator
from contextlib import contextmanager
from numbers import Integral, Real
from typing import Any

import numpy as np

from ..engine.marks import compiled, compiled_as
from ..engine.workers import METHOD, ROUND
from .arrays import Arms, BadLaw, Rng, law_fault
from .protocol import Adversary
from .wrapping import Wrapper

METHODS = ("start", "act or probabilities", "update", "start", "advance", "loss")
LEARNER_START, ACT, UPDATE, ADVERSARY_START, ADVANCE, LOSS = range(len(METHODS))
# The common kinds come first, since asking an abstract class is slow.
_WHOLE, _NUMBERS = (int, np.integer, np.bool_, Integral), (float, int, np.bool_, Real)


class BadArm(ValueError):
    """Raised with (arm, arms), since compiled code cannot format a message."""


class BadLoss(ValueError):
    """Raised with (arm, loss)."""


class NoMemory(ValueError):
    """An adversary has looked at a past that it did not ask for."""


@compiled_as(lambda value: True)
def is_whole(value: Any) -> bool:
    return isinstance(value, _WHOLE)


@compiled_as(lambda value: True)
def is_number(value: Any) -> bool:
    return isinstance(value, _NUMBERS) or (np.ndim(value) == 0 and hasattr(value, "dtype"))


def _note(status: Arms, method: int) -> None:
    status[METHOD] = method


@compiled_as(_note)
def note(status: Arms, method: int) -> None:
    """Say which method runs next. The interpreter need not, as its errors come with a traceback."""


@compiled
class CheckedLearner:
    def __init__(self, learner: Any, arms: int, status: Arms) -> None:
        self.learner, self.arms, self.status = learner, arms, status

    def start(self, rng: Rng) -> None:
        note(self.status, LEARNER_START)
        self.learner.start(rng)

    def see(self, context: Any) -> None:
        if context is not None:
            self.learner.see(context)

    def act(self, rng: Rng) -> int:
        note(self.status, ACT)
        arm = self.learner.act(rng)
        if not (is_whole(arm) and 0 <= arm < self.arms):
            raise BadArm(arm, self.arms)
        return int(arm)

    def update(self, arm: int, loss: Any) -> None:
        note(self.status, UPDATE)
        self.learner.update(arm, 1.0 * loss)  # a vector of its own, which it may keep or change


@compiled
class CheckedAdversary(Wrapper):
    def __init__(self, adversary: Adversary, status: Arms) -> None:
        self.wrap(adversary)
        self.status = status

    def start(self, rng: Rng) -> None:
        note(self.status, ADVERSARY_START)
        self.starter.start(rng)

    def advance(self, t: int, rng: Rng) -> None:
        note(self.status, ADVANCE)
        self.adversary.advance(t, rng)

    def loss(self, t: int, arm: int, past: Arms) -> float:
        note(self.status, LOSS)
        loss = self.adversary.loss(t, arm, past)
        if not (is_number(loss) and 0 <= loss <= 1):
            raise BadLoss(arm, loss)
        return 1.0 * loss


class UndeclaredPast:
    """The `past` of an adversary that has not set `memory`. It may be passed on, but not looked at."""

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice) and index.stop == 0:
            return self
        raise NoMemory

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(name) if name.startswith("__") else NoMemory

    def _refuse(self, *arguments: Any, **keywords: Any) -> Any:
        raise NoMemory

    __len__ = __iter__ = __array__ = __bool__ = __contains__ = __eq__ = __ne__ = _refuse
    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __lt__ = __le__ = __gt__ = __ge__ = _refuse


@contextmanager
def explaining(learner: str, adversary: str, status: Arms, is_compiled: bool = False) -> Iterator[None]:
    """Turn what the checks raise into one line that names the round, the class and the cause."""
    try:
        yield
    except BadLaw as fault:
        message = f"the probabilities of {learner} {law_fault(*fault.args)}"
    except BadArm as fault:
        message = f"{learner}.act gave {fault.args[0]!r:.80}, which is not one of its {fault.args[1]} arms"
    except BadLoss as fault:
        arm, loss = fault.args
        problem = f"{loss}, outside [0, 1]" if is_number(loss) else f"{loss!r:.80}, not a number"
        message = f"{adversary} gave arm {arm} the loss {problem}"
    except NoMemory:
        message = (
            f"{adversary}.loss reads past, which is empty unless the class sets memory; "
            "set memory to the number of earlier arms that it needs, or to None for all"
        )
    except (IndexError, ZeroDivisionError) as error:
        if not is_compiled:
            raise
        player = learner if status[METHOD] < ADVERSARY_START else adversary
        where = f"in round {status[ROUND]}, in {player}.{METHODS[status[METHOD]]}"
        raise type(error)(f"{where}: {error}. Without @compiled, Python gives the line") from None
    else:
        return
    raise ValueError(f"in round {status[ROUND]} {message}") from None
