"""The game's kinds of array, and how it checks a law and draws from it."""

import bisect
import contextlib
import itertools
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..engine.compiling import CompiledWhenBusy
from ..engine.marks import compiled_as, jitable

Vector = NDArray[np.float64]
Arms = NDArray[np.int64]
Rng = np.random.Generator

SHORT = 24  # arms
LAW_TOLERANCE = 1e-6  # how far from 1 probabilities may sum: room for single precision, and no more


class BadLaw(ValueError):
    """Raised with (law, arms), since compiled code cannot format a message."""

    def __str__(self) -> str:
        return f"the probabilities {law_fault(*self.args)}"


def law_fault(law: Any, arms: int) -> str | None:
    """What stops `law` from being a probability vector over the arms, if anything does."""
    vector = None
    with contextlib.suppress(TypeError, ValueError):
        vector = np.asarray(law, np.float64)
    if vector is None or vector.shape != (arms,):
        return f"must be {arms} numbers, one for each arm; got {' '.join(repr(law).split()):.80}"
    if not vector.min() >= 0:
        return f"give arm {(wrong := np.argmin(vector >= 0))} the value {vector[wrong]}"
    if not abs((total := vector.sum()) - 1) <= LAW_TOLERANCE:
        return f"sum to {total:.9g}, not to 1"
    return None


@compiled_as(lambda law, arms: np.asarray(law, np.float64))
def as_vector(law: Any, arms: int) -> Vector:
    """Whatever `probabilities` returned, as doubles."""
    try:
        if (vector := np.asarray(law, np.float64)).ndim == 1:
            return vector
    except (TypeError, ValueError):
        pass
    raise BadLaw(law, arms)


def _draw_by_counting(law: Vector, arms: int, uniform: float) -> int:
    total, negatives = _total_and_negatives(law)
    if negatives or len(law) != arms or not abs(total - 1) <= LAW_TOLERANCE:
        raise BadLaw(law, arms)
    return arm_at(law, uniform * total)


@jitable
def arm_at(law: Vector, target: float) -> int:
    """The first arm at which the running sum passes `target`. Nothing is checked."""
    below, start, stop, stride = 0.0, 0, len(law), 64
    while stop - start > 8:
        if start + stride >= stop:
            stride = 8
            continue
        stretch, _ = _total_and_negatives(law[start : start + stride])
        if below + stretch > target:
            stop = start + stride
        else:
            start, below = start + stride, below + stretch
    arm = start
    for x in range(start, stop - 1):  # no early end, since a processor could not predict it
        below += law[x]
        arm += below <= target
    while law[arm] == 0:  # rounding carried the search past the last arm with any chance
        arm -= 1
    return arm


@compiled_as(_draw_by_counting)
def draw(law: Vector, arms: int, uniform: float) -> int:
    """The arm whose share of [0, 1) holds `uniform`. It never has probability 0."""
    return drawing.call(law, arms, uniform)


def _draw_by_bisection(law: Vector, arms: int, uniform: float) -> int:
    sums = _running_sums(law, arms)
    return bisect.bisect(sums, uniform * sums[-1])


drawing = CompiledWhenBusy(_draw_by_bisection, _draw_by_counting)


def checked_law(law: Any, arms: int) -> Vector:
    """A copy of what `probabilities` returned, or BadLaw."""
    _running_sums(vector := as_vector(law, arms), arms)
    return vector.copy()


def _running_sums(law: Vector, arms: int) -> Any:
    sums: Any
    if len(law) == arms:
        if arms <= SHORT:  # Python reads a short list faster
            least, sums = min(chances := law.tolist()), list(itertools.accumulate(chances))
        else:
            least, sums = law[law.argmin()], np.add.accumulate(law)
        if least >= 0 and abs(sums[-1] - 1) <= LAW_TOLERANCE:
            return sums
    raise BadLaw(law, arms)


def _count_one_by_one(values: Vector) -> tuple[float, int]:
    total, negatives = 0.0, 0
    for x in range(len(values)):
        total += values[x]
        negatives += values[x] < 0
    return total, negatives


# Free to add in any order: rounding can change a draw only once in some 10^15, and is not carried on.
_total_and_negatives = compiled_as(_count_one_by_one, fastmath={"reassoc"})(_count_one_by_one)
