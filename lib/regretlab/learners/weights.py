"""Exponential weights, written once for every learner that uses them."""

import math

import numpy as np

from ..engine.marks import compiled, jitable
from ..game.protocol import Vector
from ..game.validation import fits_in_memory
from ..game.vectors import add_pairs, add_scaled, exponentiate, scale_into
from .guard import refuse_nan

# Weights are rescaled before their total leaves this range, far from overflow and underflow.
LARGEST_EXPONENT = 230.0
SMALLEST_TOTAL = 1e-100
DRIFT = 1000.0  # the range is narrower when all weights change: large logarithms would round coarsely


@jitable
def add_up(tree: Vector) -> None:
    """Make every sum in a binary tree from its leaves."""
    width = len(tree) >> 1
    while width > 1:
        add_pairs(tree[width : 2 * width], tree[width >> 1 : width])
        width >>= 1


@compiled
class ExponentialWeights:
    """One weight for each arm, all equal at first, with O(log k) draws and changes.

    The logarithms are the truth, so a weight that rounds to 0 can come back. A binary tree of sums is kept
    beside them: node n has children 2n and 2n + 1, the root is node 1, and the leaves are the weights.
    """

    def __init__(self, arms: int) -> None:
        fits_in_memory(f"the weights of {arms:,} arms", 5 * arms)
        self.log_weights = np.zeros(arms)
        self.leaves = 1 << (arms - 1).bit_length()
        self.tree = np.zeros(2 * self.leaves)
        self.rescale()

    def share(self, arm: int) -> float:
        """The arm's weight over the total."""
        return self.tree[self.leaves + arm] * (1 / self.tree[1])  # this division need not wait for the draw

    def shares(self) -> Vector:
        law = np.empty(len(self.log_weights))
        self.fill(law)
        return law

    def fill(self, law: Vector) -> None:
        """Put every arm's share in `law`."""
        scale_into(law, self.tree[self.leaves : self.leaves + len(law)], 1 / self.tree[1])

    def draw(self, uniform: float) -> int:
        """The arm whose share of [0, 1) holds `uniform`."""
        tree, node = self.tree, 1
        rest = uniform * tree[1]
        while node < self.leaves:
            left = tree[2 * node]
            # With one test for both lines the compiler would branch, and no processor could predict it.
            node = 2 * node + int(rest >= left)
            rest -= left if rest - left >= 0 else 0.0
        while tree[node] == 0:  # rounding carried the search past the last arm with any weight
            node -= 1
        return node - self.leaves

    def multiply(self, arm: int, exponent: float) -> None:
        """Multiply one weight by exp(exponent)."""
        tree, node = self.tree, self.leaves + arm
        self.log_weights[arm] = log_weight = self.log_weights[arm] + exponent
        tree[node] = total = math.exp(min(log_weight, LARGEST_EXPONENT))
        while node > 1:
            total += tree[node ^ 1]  # added afresh from the sibling, so no rounding error builds up
            node >>= 1
            tree[node] = total
        if not (log_weight < LARGEST_EXPONENT and total > SMALLEST_TOTAL):
            self.rescale()

    def multiply_all(self, rate: float, values: Vector) -> None:
        """Multiply each weight by exp(rate × its value)."""
        add_scaled(self.log_weights, values, rate)
        self.rebuild()
        if not 1 / DRIFT < self.tree[1] < DRIFT * self.leaves:
            self.rescale()

    def rescale(self) -> None:
        """Make the largest weight 1."""
        log_weights, largest = self.log_weights, -math.inf
        for arm in range(len(log_weights)):
            largest = max(largest, log_weights[arm])
        for arm in range(len(log_weights)):
            log_weights[arm] -= largest
        self.rebuild()
        refuse_nan(self.tree[1])

    def rebuild(self) -> None:
        """Make the tree from the logarithms."""
        exponentiate(self.log_weights, self.tree[self.leaves : self.leaves + len(self.log_weights)])
        add_up(self.tree)
