import copy
import pickle
from unittest import mock

import numpy as np
import pytest
from scipy import stats

import regretlab as rl
from regretlab.adversaries.coins import STOCK, fill_uniformly, steps_for


def test_the_uniforms_are_those_of_splitmix64():
    """The first outputs for the seed 1234567, from Vigna's reference code."""
    words = [6457827717110365317, 3203168211198807973, 9817491932198370423]
    fill_uniformly(uniforms := np.empty(4), steps_for(4), np.uint64(1234567))
    assert uniforms[1:].tolist() == [(word >> 12) / 2**52 for word in words]


def test_a_mean_of_zero_or_one_is_certain():
    assert rl.realise(rl.Bernoulli([0, 1]), 10_000).losses.mean(axis=0).tolist() == [0, 1]


@pytest.mark.parametrize("arms", [1, 2, 3, 11, 130])
def test_the_coins_are_as_fair_and_as_independent_as_numpys(arms):
    rounds, means = 600_000 // arms, np.linspace(0.2, 0.7, arms)
    ours = rl.realise(rl.Bernoulli(means), rounds).losses
    theirs = np.random.default_rng(0).random((rounds, arms)) < means

    def patterns(table, lag):
        """Of the last three arms, in two rounds that are `lag` apart."""
        blocks = table[: len(table) // (2 * lag) * 2 * lag, -3:].reshape(-1, 2, lag, min(arms, 3))
        bits = np.concatenate([blocks[:, 0], blocks[:, 1]], axis=2).reshape(-1, 2 * min(arms, 3))
        return np.bincount((bits @ 2 ** np.arange(bits.shape[1])).astype(int), minlength=64)

    for lag in 1, max(2, STOCK // arms):  # the second sets one key against the next
        counts = np.array([patterns(ours, lag), patterns(theirs, lag)])
        assert stats.chi2_contingency(counts[:, counts.sum(axis=0) > 20]).pvalue > 1e-4


@pytest.mark.parametrize(
    "copied", [lambda coins: coins, copy.deepcopy, lambda c: pickle.loads(pickle.dumps(c))]
)
def test_coins_that_were_tossed_or_copied_before_play_as_new_ones(copied):
    new, used = rl.Bernoulli([0.3, 0.6]), rl.Bernoulli([0.3, 0.6])
    used.advance(0, np.random.default_rng(0))
    assert np.array_equal(rl.realise(copied(used), 200).losses, rl.realise(new, 200).losses)


class Continued(rl.Adversary):
    def __init__(self, coins):
        self.arms, self.coins = coins.arms, coins

    def advance(self, t, rng):
        self.coins.advance(t + 1, rng)

    def loss(self, t, arm, past):
        return self.coins.loss(t + 1, arm, past)


@rl.compiled
class CompiledContinued(Continued):
    pass


@pytest.mark.parametrize("kind", [Continued, CompiledContinued])
def test_runs_that_continue_tossed_coins_each_draw_their_own(kind):
    new, used = rl.Bernoulli([0.5, 0.5]), rl.Bernoulli([0.5, 0.5])
    used.advance(0, np.random.default_rng(0))
    fresh, continued = (rl.play(rl.FollowTheLeader(2), kind(coins), 50, 20).regret for coins in (new, used))
    assert np.array_equal(fresh, continued) and continued.std() > 0


def test_new_means_hold_from_the_next_round():
    coins, rng = rl.Bernoulli([0, 1]), np.random.default_rng(0)
    coins.advance(0, rng)
    coins.means = [1, 0]
    coins.advance(1, rng)
    assert [coins.loss(1, arm, ()) for arm in range(2)] == [1, 0]


def test_growing_phases_keep_their_gap():
    phases, rng, worse = rl.GrowingPhases(3, gap=0.25, growth=2), np.random.default_rng(0), []
    for t in range(16):
        phases.advance(t, rng)
        assert phases.means.tolist() == [phases.means[0]] * 2 + [phases.means[0] - 0.25]
        worse.append(phases.means[0])
    assert worse == [1, *[0.25] * 2, *[1] * 4, *[0.25] * 8, 1]


@pytest.mark.parametrize("means", [[0.5, 1.1], [0.5, -0.1], [0.5, np.nan], [0.5, "0.5"]])
def test_a_bad_mean_is_named(means):
    with pytest.raises(ValueError, match="the mean of arm 1 must be"):
        rl.Bernoulli(means)


@pytest.mark.parametrize("means", [[], 0.5, [[0.5, 0.5]]])
def test_means_must_be_a_list(means):
    with pytest.raises(ValueError, match="one number for each arm"):
        rl.Bernoulli(means)


def test_a_mean_of_zero_never_loses():
    coins = rl.Bernoulli([0])
    coins.advance(0, mock.Mock(random=lambda: 0.0))
    assert coins.loss(0, 0, ()) == 0
