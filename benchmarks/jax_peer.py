"""Five games as one would write them in JAX, in doubles: `scan` over the rounds, `vmap` over the runs.

A learner is a function from its statistics to its law, or for UCB1 to its arm. Against Bernoulli arms only
the arm played is drawn, and no regret is counted, so this does less than `play`. It needs `pip install jax`.
"""

import math
import os
from collections.abc import Callable
from functools import partial
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

import regretlab as rl

from .timing import nanoseconds_a_round, random_table, seconds

jax.config.update("jax_enable_x64", True)
ARMS, ROUNDS, NEWTON_STEPS = (2, 3, 5, 9, 16, 50, 128, 1024), 4096, 5


def exponential_law(totals: Any, t: Any, eta: float) -> Any:
    return jax.nn.softmax(-eta * totals)


def tsallis_law(totals: Any, t: Any, eta: float) -> Any:
    behind, x = (totals - totals.min()) / jnp.sqrt(t), 1.0
    for _ in range(NEWTON_STEPS):
        roots = 1 / (x + behind)
        total = jnp.sum(roots**2)
        x += (jnp.sqrt(total) - 1) * total / jnp.sum(roots**3)
    return (x + behind) ** -2


@partial(jax.jit, static_argnames=("law_of", "full", "runs"))
def pulls_of(law_of: Callable[..., Any] | None, full: bool, losses: Any, eta: float, runs: int) -> Any:
    """Each run's pulls. `losses` is a table, or the arms' means. With no law, the learner is UCB1."""
    arms = jnp.arange(losses.shape[-1])

    def step(state: Any, given: Any) -> Any:
        (totals, pulls), (t, (uniform, coin)) = state, given
        if law_of is None:
            bonus = jnp.sqrt(2 * jnp.log(t) / pulls)
            arm, chance = jnp.argmin(jnp.where(pulls == 0, -jnp.inf, totals / pulls - bonus)), 1.0
        else:
            law = law_of(totals, t, eta)
            arm = jnp.minimum(jnp.sum(law.cumsum() <= uniform), len(arms) - 1)
            chance = law[arm]
        loss = losses[t - 1, arm] if losses.ndim == 2 else coin < losses[arm]
        totals += losses[t - 1] if full else (arms == arm) * (loss / chance)
        return (totals, pulls + (arms == arm)), None

    def run(draws: Any) -> Any:
        zeros = jnp.zeros(len(arms))
        return jax.lax.scan(step, (zeros, zeros), (jnp.arange(1, ROUNDS + 1), draws))[0][1]

    return jax.vmap(run)(jax.random.uniform(jax.random.key(0), (runs, ROUNDS, 2)))


def ratio(learner: Any, adversary: Any, peer: Callable[[int], Any]) -> float:
    """JAX's time over the library's, once they are seen to play the same game."""
    runs = max(8, 512 // learner.arms)
    both = np.asarray(peer(runs)), rl.play(learner, adversary, ROUNDS, runs, compiled=True).pulls
    theirs, ours = (pulls @ np.arange(learner.arms) for pulls in both)
    if abs(theirs.mean() - ours.mean()) > 6 * math.sqrt((theirs.var() + ours.var()) / (runs - 1)):
        raise AssertionError(f"JAX's {learner} pulls other arms than the library's")
    theirs = 1e9 * seconds(lambda: peer(runs).block_until_ready(), 5) / (ROUNDS * runs)
    return theirs / nanoseconds_a_round(learner, adversary, ROUNDS, runs, repeats=9)


def against_jax() -> Any:
    os.sched_setaffinity(0, {min(cores := os.sched_getaffinity(0))})  # before JAX starts its threads
    rows: dict[str, list[float]] = {}
    for arms in ARMS:
        eta, table = math.sqrt(math.log(arms) / arms / ROUNDS), random_table(ROUNDS, arms)
        coins = rl.Bernoulli(np.linspace(0.4, 0.6, arms))
        for name, learner, adversary, law_of in [
            ("LossExp3, table", rl.LossExp3(arms, eta), table, exponential_law),
            ("LossExp3, Bernoulli", rl.LossExp3(arms, eta), coins, exponential_law),
            ("Hedge, table", rl.Hedge(arms, eta), table, exponential_law),
            ("UCB1, Bernoulli", rl.UCB1(arms), coins, None),
            ("TsallisInf, Bernoulli", rl.TsallisInf(arms), coins, tsallis_law),
        ]:
            losses = jnp.asarray(table.losses if adversary is table else coins.means)
            peer = partial(pulls_of, law_of, learner.feedback == "full", losses, eta)
            rows.setdefault(name, []).append(ratio(learner, adversary, peer))
    os.sched_setaffinity(0, cores)
    mean = np.exp(np.log([*rows.values()]).mean())
    return rl.TextTable(
        ["game", *(f"{arms} arms" for arms in ARMS)],
        [[name, *ratios] for name, ratios in rows.items()],
        f"JAX's time over regretlab's, on one core. The geometric mean is {mean:.1f}",
    )
