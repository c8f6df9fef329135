"""The minimax regret of a tiny game, by a linear program in sequence form (Chapter 7)."""

import functools
import itertools
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..game.feedback import FeedbackGraph
from ..game.protocol import Vector
from ..game.validation import count
from .plans import NO_ARM, PlannedPlayer, Prior, Reply, Seen, best_reply, check_rules, shown

MOST_ENTRIES = 15  # of a table, arms × rounds: each one more doubles the number of tables
MOST_FAMILIES = 10_000  # of tables that differ by more than the arms' names; only a graph can leave more
NEGLIGIBLE = 1e-12  # a chance that is only the solver's rounding


@dataclass(frozen=True, repr=False, eq=False)
class Solution:
    """A solved game.

    Attributes
    ----------
    value : float
        The minimax regret.
    player : Learner
        A randomised player whose expected regret is at most `value` on every table of losses in [0, 1].
    prior : Prior
        A random table, as ``.tables`` and their ``.chances``, on which no player does better than `value`.
    reply : Reply
        The best deterministic ``.player`` against that prior, and its ``.regret``. It is found by backward
        induction, not read from the linear program, so its agreement with `value` is a check.
    """

    value: float
    player: PlannedPlayer
    prior: Prior
    reply: Reply

    def __repr__(self) -> str:
        return (
            f"<minimax regret {self.value:.6g}; the best reply to the worst prior "
            f"has regret {self.reply.regret:.6g}>"
        )


def minimax(
    arms: int, rounds: int, feedback: str | FeedbackGraph = "bandit", switching_cost: float = 0.0
) -> Solution:
    """Solve the game against an oblivious adversary with losses in [0, 1], exactly.

    Parameters
    ----------
    arms, rounds
        The size of the game. Their product may be 15 at most, as there are 2^(arms × rounds) tables to face.
        On a graph in which some two arms cannot change places, the limit may be 13.
    feedback
        A `FeedbackGraph`, ``"bandit"``, ``"full"`` or ``"counterfactual"``; against this adversary the last
        two are the same.
    switching_cost
        The fee for each change of arm.

    Examples
    --------
    >>> round(minimax(arms=2, rounds=4, feedback="bandit").value, 9)
    0.825
    """
    arms, rounds = count("arms", arms), count("rounds", rounds)
    fee = check_rules(arms, feedback, switching_cost)
    if arms * rounds > MOST_ENTRIES:
        raise ValueError(
            f"a game of {arms:,} arms and {rounds:,} rounds has 2^{arms * rounds} tables, too many to solve; "
            f"the limit is arms × rounds ≤ {MOST_ENTRIES}"
        )

    # Exchanging two arms of one kind changes nothing, so one table stands for all that such exchanges give.
    program, families = _Program(arms, rounds, feedback, fee), defaultdict(list)
    for columns in itertools.product(itertools.product((0, 1), repeat=rounds), repeat=arms):
        families[tuple(sorted(zip(program.kinds, columns)))].append(tuple(zip(*columns)))
    if len(families) > MOST_FAMILIES:
        raise ValueError(
            f"on this graph, {rounds} rounds leave {len(families):,} different tables; "
            f"the limit is {MOST_FAMILIES:,}, which any graph meets if arms × rounds ≤ 13"
        )
    value, flows, weights = program.solve([family[0] for family in families.values()])

    def plan(seen: Seen, last: int) -> Vector:
        law = flows[program.choices(seen, program.remembered(last))]
        return law / law.sum() if law.any() else np.full(arms, 1 / arms)

    used = [(family, weight) for family, weight in zip(families.values(), weights) if weight]
    prior = Prior(
        np.array([table for family, _ in used for table in family]),
        np.array([weight / len(family) for family, weight in used for _ in family]),
    )
    player = PlannedPlayer(arms, rounds, feedback, plan)
    return Solution(value, player, prior, best_reply(prior, feedback, fee))


def _kinds(arms: int, feedback: str | FeedbackGraph) -> list[int]:
    """For each arm, the first that it can change places with and leave the feedback as it was."""
    if not isinstance(feedback, FeedbackGraph):
        return [0] * arms

    def are_alike(x: int, y: int) -> bool:
        order = np.arange(arms)
        order[[x, y]] = y, x
        return np.array_equal(feedback.edges[np.ix_(order, order)], feedback.edges)

    return [next(y for y in range(arms) if are_alike(x, y)) for x in range(arms)]


class _Program:
    """Minimise the value, subject to: expected regret ≤ value on every table.

    A state is what has been seen and, if there is a fee, the last arm. The unknowns are the value (number 0)
    and the flows: the chance of reaching a state and playing an arm there, on a table that allows it.
    """

    def __init__(self, arms: int, rounds: int, feedback: str | FeedbackGraph, fee: float) -> None:
        self.arms, self.rounds, self.fee = arms, rounds, fee
        self.kinds = _kinds(arms, feedback)
        self.unknowns: dict[Hashable, int] = {"value": 0}
        self.balances: dict[Hashable, Counter[int]] = {}  # flow out of a state, less flow into it
        self.choices = functools.cache(self.number_choices)
        self.shown = functools.cache(functools.partial(shown, feedback=feedback))

    def remembered(self, arm: int) -> int:
        return arm if self.fee else NO_ARM

    def number_choices(self, seen: Seen, last: int) -> list[int]:
        """The unknown for each arm in a state. Those that differ only by exchanges within kinds are one."""
        records = [(kind, *(row[x] for row in seen), x == last) for x, kind in enumerate(self.kinds)]
        state = tuple(sorted(records))
        return [self.unknowns.setdefault((state, record), len(self.unknowns)) for record in records]

    def costs(self, table: Seen) -> Iterator[tuple[int, float]]:
        """Each flow that a table allows, and what it pays there. Notes each state's balance on the way."""
        inflows: dict[tuple[Seen, int], list[int]] = {((), NO_ARM): []}
        for row in table:
            following = defaultdict(list)
            for (seen, last), inflow in inflows.items():
                outflow = self.choices(seen, last)
                if (state := min(outflow)) not in self.balances:
                    self.balances[state] = Counter(outflow)
                    self.balances[state].subtract(inflow)
                for arm, flow in enumerate(outflow):
                    switch = last not in (NO_ARM, arm)
                    # No switch can repay a fee of T, and a huge coefficient would swamp the solver.
                    if switch and self.fee >= self.rounds:
                        self.balances["forbidden", flow] = Counter([flow])
                    else:
                        yield flow, row[arm] + self.fee * switch
                    following[(*seen, self.shown(row, arm)), self.remembered(arm)].append(flow)
            inflows = following

    def solve(self, tables: list[Seen]) -> tuple[float, Vector, Vector]:
        """The value, the flows, and the tables' dual weights, which are the worst prior."""
        from scipy.optimize import linprog

        losses = [[(0, -1.0), *self.costs(table)] for table in tables]
        balances = [list(balance.items()) for balance in self.balances.values()]
        result = linprog(
            c=np.eye(1, len(self.unknowns))[0],
            A_ub=self.matrix(losses),
            b_ub=np.sum(tables, axis=1).min(axis=1),
            A_eq=self.matrix(balances),
            b_eq=np.eye(1, len(balances))[0],  # all of the flow leaves the first state
            bounds=[(None, None)] + [(0, None)] * (len(self.unknowns) - 1),
            method="highs-ipm",
        )
        if not result.success:
            raise RuntimeError(f"HiGHS did not solve the game: {result.message}")
        flows, weights = (np.where(x > NEGLIGIBLE, x, 0.0) for x in (result.x, -result.ineqlin.marginals))
        return float(result.fun), flows, weights / weights.sum()

    def matrix(self, rows: list[Any]) -> Any:
        from scipy.sparse import coo_array

        row, column, entry = zip(*((n, *term) for n, terms in enumerate(rows) for term in terms))
        return coo_array((entry, (row, column)), shape=(len(rows), len(self.unknowns)), dtype=float)
