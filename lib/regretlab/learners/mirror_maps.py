"""Convex sets with their regularisers: the geometry that mirror descent runs in (Chapters 3 to 5)."""

import contextlib
import math

import numpy as np
from numpy.typing import ArrayLike

from ..engine.marks import jitable
from ..game.protocol import Vector
from ..game.validation import count, fraction, nonnegative, positive
from ..game.vectors import sum_of
from .weights import ExponentialWeights


def finite_vector(name: str, value: ArrayLike, size: int) -> Vector:
    """A copy of `value` as `size` finite numbers, or a ValueError that names it."""
    with contextlib.suppress(ValueError):  # NumPy refuses a ragged list without saying whose it is
        vector = np.asarray(value)
        if vector.dtype.kind in "biuf" and vector.shape == (size,) and np.isfinite(vector).all():
            return vector.astype(np.float64)
    raise ValueError(f"{name} must be a vector of {size} finite numbers; got {value!r}")


def checked_floor(gamma: float, arms: int) -> float:
    """A floor that every arm can have at once."""
    if (gamma := fraction("gamma", gamma)) > 1 / arms:
        raise ValueError(f"gamma must be at most 1/{arms}, or the floors add up to more than 1; got {gamma}")
    return gamma


@jitable
def floor_scale(law: Vector, gamma: float) -> float:
    """The λ for which max(γ, λ × law) sums to 1. That vector is the projection of `law` in relative entropy.

    Lifting some arms to the floor shrinks the rest, which may push more of them under it, so repeat.
    The lifted entries of `law` are set to 0, which leaves the projection as it is.
    """
    scale, lifted = 1.0, 0
    while True:
        under = 0
        for x in range(len(law)):
            under += scale * law[x] < gamma
            law[x] = 0.0 if scale * law[x] < gamma else law[x]
        if under <= lifted or under == len(law):  # all are under only by rounding, when γ = 1/k
            return scale
        scale, lifted = (1 - under * gamma) / sum_of(law), under


class MirrorMap:
    """A convex set A, and a regulariser f that is β-strongly convex on it and has minimum 0.

    For a new geometry, subclass it, set the attributes, and write the first four methods.

    Attributes
    ----------
    dimension : int
        The length of a point.
    beta : float
        The strong convexity of f, β.
    largest : float
        The largest value of f on A, F.
    """

    dimension: int
    beta: float = 1.0
    largest: float

    def value(self, w: ArrayLike) -> float:
        """f(w), for w in A."""
        raise NotImplementedError("a mirror map must define value(w)")

    def point(self, theta: ArrayLike) -> Vector:
        """∇f*(θ): the w in A that maximises ⟨θ, w⟩ − f(w)."""
        raise NotImplementedError("a mirror map must define point(theta)")

    def gradient(self, w: Vector) -> Vector:
        """∇f(w). Only the greedy update needs it."""
        raise NotImplementedError("for the greedy update a mirror map must define gradient(w)")

    def dual_norm(self, v: ArrayLike) -> float:
        """The dual of the norm in which f is strongly convex."""
        raise NotImplementedError("a mirror map must define dual_norm(v)")

    def conjugate(self, theta: ArrayLike) -> float:
        """f*(θ): the largest value of ⟨θ, w⟩ − f(w) on A."""
        w = self.point(theta)
        return float(w @ np.asarray(theta)) - self.value(w)

    def pull_back(self, theta: Vector) -> Vector:
        """∇f(∇f*(θ)): a dual point with the same image as θ, and no memory of how far beyond A that was."""
        return self.gradient(self.point(theta))

    def rate(self, squares: float) -> float:
        """√(2βF / squares): the best η if the estimates' squared dual norms add up to `squares`, ν²T."""
        return math.sqrt(2 * self.beta * self.largest / positive("squares", squares))

    def bound(self, eta: float, squares: float) -> float:
        """F / η + η × squares / (2β): the most expected regret against any fixed point of A."""
        return self.largest / positive("eta", eta) + eta * nonnegative("squares", squares) / (2 * self.beta)


class EuclideanBall(MirrorMap):
    """A ball about the origin, with f(w) = ‖w‖² / 2. Mirror descent on it is projected gradient descent.

    Examples
    --------
    >>> EuclideanBall(dimension=2).point([3, 4])
    array([0.6, 0.8])
    """

    def __init__(self, dimension: int, radius: float = 1.0) -> None:
        self.dimension, self.radius = count("dimension", dimension), positive("radius", radius)
        self.largest = self.radius**2 / 2

    def value(self, w: ArrayLike) -> float:
        return math.hypot(*finite_vector("w", w, self.dimension)) ** 2 / 2

    def point(self, theta: ArrayLike) -> Vector:
        theta = finite_vector("theta", theta, self.dimension)
        return theta / max(1.0, math.hypot(*theta) / self.radius)

    def gradient(self, w: Vector) -> Vector:
        return w

    def dual_norm(self, v: ArrayLike) -> float:
        return math.hypot(*finite_vector("v", v, self.dimension))


class Simplex(MirrorMap):
    """The laws on k arms, with f(w) = ln k + Σ w ln w. Mirror descent on it is Hedge.

    Examples
    --------
    >>> Simplex(arms=2).point([0, math.log(3)])
    array([0.25, 0.75])
    """

    def __init__(self, arms: int) -> None:
        self.dimension = count("arms", arms)
        self.largest = math.log(self.dimension)

    def value(self, w: ArrayLike) -> float:
        if (w := finite_vector("w", w, self.dimension)).min() < 0:
            raise ValueError(f"w must have no negative entry; got {w}")
        return float(w[w > 0] @ np.log(self.dimension * w[w > 0]))

    def point(self, theta: ArrayLike) -> Vector:
        weights = ExponentialWeights(self.dimension)
        weights.multiply_all(1.0, finite_vector("theta", theta, self.dimension))
        return weights.shares()

    def gradient(self, w: Vector) -> Vector:
        return 1 + np.log(w)

    def dual_norm(self, v: ArrayLike) -> float:
        return float(np.abs(finite_vector("v", v, self.dimension)).max())

    def pull_back(self, theta: Vector) -> Vector:
        # Stay in logarithms, so that an arm whose probability rounds to 0 can come back.
        return 1 + (theta - np.logaddexp.reduce(theta))


class FlooredSimplex(Simplex):
    """The laws that give every arm at least γ, for 0 < γ ≤ 1/k, with the simplex's regulariser.

    Examples
    --------
    >>> FlooredSimplex(arms=3, gamma=0.1).point(np.log([0.9, 0.09, 0.01]))
    array([0.8, 0.1, 0.1])
    """

    def __init__(self, arms: int, gamma: float) -> None:
        super().__init__(arms)
        self.gamma = checked_floor(gamma, self.dimension)
        corner = np.append(np.full(self.dimension - 1, self.gamma), 1 - (self.dimension - 1) * self.gamma)
        self.largest = max(0.0, self.value(corner))

    def point(self, theta: ArrayLike) -> Vector:
        law = super().point(theta)
        return np.maximum(self.gamma, floor_scale(law, self.gamma) * law)

    def pull_back(self, theta: Vector) -> Vector:
        return self.gradient(self.point(theta))
