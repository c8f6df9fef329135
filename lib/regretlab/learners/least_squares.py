"""Every action's loss, estimated from the loss of one (Chapter 21).

The two steps on matrices are each a line of NumPy for the interpreter, and loops that allocate nothing for
compiled code. They agree up to rounding.
"""

import math

import numpy as np

from ..engine.marks import compiled, compiled_as
from ..game.protocol import Vector
from ..game.vectors import add_scaled, scale_into
from .design import moments

IN_ANY_ORDER = {"reassoc", "contract"}  # free to multiply and add several numbers at a time


@compiled
class LeastSquares:
    """The estimate v(i) = a_iᵀ M⁻¹ a × loss, where the action a was drawn from a law with the moments M.

    It is the same in every basis. We take one in which M is the identity for `design`, so that M is far
    from singular for any law that gives the design a share.
    """

    def __init__(self, points: Vector, design: Vector) -> None:
        arms, dimension = points.shape
        root = np.linalg.cholesky(moments(points, design))
        self.columns = np.ascontiguousarray(np.linalg.solve(root, points.T))  # one for each action
        self.matrix = np.zeros((dimension, dimension))
        self.theta, self.estimates = np.zeros(dimension), np.zeros(arms)

    def estimate(self, law: Vector, arm: int, loss: float) -> Vector:
        """The next call overwrites the result."""
        set_moments(self.matrix, self.columns, law)
        for row in range(len(self.theta)):
            self.theta[row] = self.columns[row, arm] * loss
        solve(self.matrix, self.theta)
        scale_into(self.estimates, self.columns[0], self.theta[0])
        for row in range(1, len(self.theta)):
            add_scaled(self.estimates, self.columns[row], self.theta[row])
        return self.estimates


def _moments_in_tiles(matrix: Vector, columns: Vector, law: Vector) -> None:
    """The lower triangle, nine entries to a pass, since loading a number takes longer than using it."""
    last = len(matrix) - 1
    for a in range(0, last + 1, 3):
        b, c = min(a + 1, last), min(a + 2, last)
        for x in range(0, a + 1, 3):
            y, z = min(x + 1, last), min(x + 2, last)
            ax = ay = az = bx = by = bz = cx = cy = cz = 0.0
            for arm in range(len(law)):
                p, u, v, w = law[arm], columns[x, arm], columns[y, arm], columns[z, arm]
                pa, pb, pc = p * columns[a, arm], p * columns[b, arm], p * columns[c, arm]
                ax, ay, az = ax + pa * u, ay + pa * v, az + pa * w
                bx, by, bz = bx + pb * u, by + pb * v, bz + pb * w
                cx, cy, cz = cx + pc * u, cy + pc * v, cz + pc * w
            matrix[a, x], matrix[a, y], matrix[a, z] = ax, ay, az
            matrix[b, x], matrix[b, y], matrix[b, z] = bx, by, bz
            matrix[c, x], matrix[c, y], matrix[c, z] = cx, cy, cz


@compiled_as(_moments_in_tiles, fastmath=IN_ANY_ORDER)
def set_moments(matrix: Vector, columns: Vector, law: Vector) -> None:
    matrix[:] = moments(columns.T, law)


def _solve_by_cholesky(matrix: Vector, vector: Vector) -> None:
    """Factor the matrix as L Lᵀ, in its lower triangle. The diagonal keeps its reciprocals."""
    size = len(vector)
    for j in range(size):
        for i in range(j, size):
            rest = matrix[i, j]
            for m in range(j):
                rest -= matrix[i, m] * matrix[j, m]
            matrix[i, j] = 1 / math.sqrt(rest) if i == j else rest * matrix[j, j]
        rest = vector[j]
        for m in range(j):
            rest -= matrix[j, m] * vector[m]
        vector[j] = rest * matrix[j, j]
    for j in range(size - 1, -1, -1):
        vector[j] = solved = vector[j] * matrix[j, j]
        for m in range(j):
            vector[m] -= matrix[j, m] * solved


@compiled_as(_solve_by_cholesky, fastmath=IN_ANY_ORDER)
def solve(matrix: Vector, vector: Vector) -> None:
    """Replace the vector by matrix⁻¹ × vector. The matrix is positive definite, and may be overwritten."""
    vector[:] = np.linalg.solve(matrix, vector)
