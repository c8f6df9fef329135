import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import regretlab as rl
from regretlab.claims.ch16_tsallis import bracketed_law, in_blocks
from regretlab.engine.compiling import compiled_function
from regretlab.learners.mirror_maps import MirrorMap
from regretlab.learners.tsallis_law import tsallis_law


def solved(totals, eta):
    law = np.empty(len(totals))
    tsallis_law(np.array(totals, float), eta, law)
    return law


def test_laws_by_hand():
    assert solved([7, 7 + 5 / 24], 2.0) == pytest.approx([16 / 25, 9 / 25], rel=1e-12)  # x = 5/4
    assert solved([0, 0, 1.5], 1.0) == pytest.approx([4 / 9, 4 / 9, 1 / 9], rel=1e-12)  # x = 3/2
    assert solved([5], 1.0) == [1]


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.floats(0, 1e100), min_size=1, max_size=30), st.floats(1e-30, 1e30))
def test_newton_agrees_with_a_bracketing_solver(totals, eta):
    np.testing.assert_allclose(solved(totals, eta), bracketed_law(np.array(totals), eta), rtol=1e-11)


@pytest.mark.parametrize("gap", [0, 1, 300, 316, 1000, 1e9])
def test_many_arms_behind_one_leader(gap):
    totals = np.append(0.0, np.full(100_000, gap))
    np.testing.assert_allclose(solved(totals, 1.0), bracketed_law(totals, 1.0), rtol=1e-8)


solve_columns = compiled_function(lambda totals, laws, x: tsallis_law(totals, 0.3, laws, x))


@pytest.mark.parametrize("arms", [1, 2, 3, 7, 8, 9, 21, 40])
def test_columns_solved_together_get_the_bits_that_each_would_alone(arms):
    """Some need many more steps than others."""
    rng = np.random.default_rng(arms)
    for _ in range(50):
        totals, laws = rng.random((arms, 8)) * 10 ** rng.uniform(-3, 4, 8), np.empty((arms, 8))
        guesses, law = tuple(rng.uniform(1, arms**0.5, 8).tolist()), np.empty(arms)
        for column, x in enumerate(solve_columns(totals, laws, guesses)):
            assert tsallis_law(totals[:, column], 0.3, law, guesses[column]) == x
            assert np.array_equal(law, laws[:, column])


def test_a_gap_that_overflows_gets_probability_zero():
    assert solved([0, 1e300], 1e300).tolist() == [1, 0]


def test_a_fixed_rate_is_mirror_descent():
    class Tsallis(MirrorMap):
        dimension = 4

        def point(self, theta):
            return bracketed_law(-theta, 1.0)

    run = rl.trace(rl.TsallisInf(4, eta=0.1), rl.Table(np.random.default_rng(0).random((200, 4))))
    descent = rl.mirror_descent(
        Tsallis(), lambda t, w, rng: np.eye(4)[run.arms[t]] * run.losses[t] / w, rounds=200, eta=0.1
    )
    np.testing.assert_allclose(run.laws, descent.points, rtol=1e-9)


def test_the_default_rate_is_one_over_root_t():
    run = rl.trace(rl.TsallisInf(3), rl.Table(np.random.default_rng(1).random((200, 3))))
    totals = np.zeros(3)
    for t, (law, arm, loss) in enumerate(zip(run.laws, run.arms, run.losses), start=1):
        np.testing.assert_allclose(law, bracketed_law(totals, t**-0.5), rtol=1e-11)
        totals[arm] += loss / law[arm]


def test_only_the_falling_rate_grows_like_a_logarithm():
    def regret(learner, rounds):
        return rl.play(learner, rl.one_good_arm(2, rounds), runs=16).regret.mean()

    assert regret(rl.TsallisInf(2), 2**14) < 3 * regret(rl.TsallisInf(2), 2**8)
    assert regret(rl.TsallisInf.tuned(2, 2**14), 2**14) > 6 * regret(rl.TsallisInf.tuned(2, 2**8), 2**8)


def test_bounds_by_hand():
    assert rl.TsallisInf(9).bound(100) == pytest.approx(120)
    assert rl.TsallisInf.tuned(9, 200).bound(200) == pytest.approx(2 * 2 / 0.1 + 0.1 * 3 * 200)
    assert rl.TsallisSwitch.tuned(4, 8, cost=2).bound(8) == pytest.approx(5.25 * 2 * 4 + 3 * 8 + 8.5)


@pytest.mark.parametrize(
    ("arms", "cost", "lengths"),
    [(1, 2, [3, 5, 6, 6, 7]), (9, 2, [1, 2, 2, 2, 3, 3, 3, 3, 3, 4]), (2, 0, [1, 1, 1])],
)
def test_block_lengths(arms, cost, lengths):
    learner, blocks = rl.TsallisSwitch(arms, cost), []
    for _ in range(sum(lengths)):
        blocks.append(learner.block)
        learner.update(0, 0.0)
    assert np.bincount(blocks)[1:].tolist() == lengths
    assert learner.age == 0


def test_tsallis_switch_learns_from_block_sums():
    arms, cost = 3, 2.5
    run = rl.trace(rl.TsallisSwitch(arms, cost), rl.Table(np.random.default_rng(2).random((400, arms))))
    totals, start = np.zeros(arms), 0
    for n in range(1, 40):
        a = 1.5 * cost * math.sqrt(n / arms)
        end, arm = start + math.ceil(a), run.arms[start]
        law = bracketed_law(totals, math.sqrt(2 / n) / (a + 1))
        np.testing.assert_allclose(run.laws[start], law, rtol=1e-9)
        assert (run.arms[start:end] == arm).all() and (run.laws[start + 1 : end, arm] == 1).all()
        totals[arm] += run.losses[start:end].sum() / law[arm]
        start = end


def test_a_game_played_block_by_block_is_the_same_game():
    arms, cost = 3, 2.5
    rows = np.random.default_rng(3).random((8, arms))
    lengths = np.ceil(1.5 * cost * np.sqrt(np.arange(1, 9) / arms)).astype(int)
    game = rl.SwitchingCost(rl.Table(np.repeat(rows, lengths, axis=0)), cost)
    rounds, regret = in_blocks(rl.Table(rows), cost, runs=20_000, seed=0)
    assert rounds == lengths.sum()
    exact = rl.expected(rl.TsallisSwitch(arms, cost), game).regret
    assert regret.mean() == pytest.approx(exact, abs=4 * regret.std() / math.sqrt(len(regret)))


def test_the_bound_beats_that_of_loss_exp3_from_26_arms_on():
    def wins(arms):
        return rl.TsallisInf.tuned(arms, 10**4).bound(10**4) < rl.LossExp3.tuned(arms, 10**4).bound(10**4)

    assert [arms for arms in range(2, 100) if wins(arms)] == list(range(26, 100))


def test_loss_exp3_at_the_same_rates_is_told_from_tsallis_inf():
    def exp3(arms, eta):
        return rl.AnytimeExp3(arms) if eta is None else rl.LossExp3(arms, eta)

    report = rl.check("tsallis-regret", learner=exp3)
    assert report.difference and not report.holds


def test_a_huge_fee_means_no_switch():
    assert not rl.play(rl.TsallisSwitch(2, 1e300), rl.one_good_arm(2, 100), runs=5).switches.any()


@pytest.mark.parametrize(
    ("build", "cause"),
    [
        (lambda: rl.TsallisInf(0), "arms"),
        (lambda: rl.TsallisInf(2, eta=0), "eta"),
        (lambda: rl.TsallisSwitch(2, cost=-1), "cost"),
        (lambda: rl.TsallisSwitch.tuned(2, 0), "rounds"),
    ],
)
def test_bad_input(build, cause):
    with pytest.raises(ValueError, match=cause):
        build()


def test_the_default_fee_is_one():
    assert rl.TsallisSwitch(2).cost == rl.TsallisSwitch.tuned(2, 10).cost == 1


def test_the_logarithmic_check_never_passes_a_learner_for_being_interpreted():
    class FixedRate(rl.TsallisInf):  # compiled, the longest game rejects it
        def __init__(self, arms):
            super().__init__(arms, eta=math.sqrt(2 / 2**21))

    class KeepsExploring(rl.Exp3):
        def __init__(self, arms):
            super().__init__(arms, gamma=0.1)

    class Sound(rl.TsallisInf):
        pass

    assert not rl.check("tsallis-stochastic", learner=FixedRate).holds
    assert rl.check("tsallis-stochastic", learner=KeepsExploring).verdict == "violated"
    report = rl.check("tsallis-stochastic", learner=Sound)
    assert [finding.verdict for finding in report.findings] == ["holds"] * 3 + ["inconclusive"] * 2 + [
        "holds"
    ]
    assert "needs @rl.compiled" in repr(report)


def test_the_reduced_variance_estimate_is_unbiased_and_measured_from_a_half():
    losses, law = np.array([0.9, 0.2, 0.6]), np.array([0.7, 0.29, 0.01])
    estimates = []
    for arm in range(3):
        learner = rl.TsallisInf(3, eta=0.1, reduced_variance=True)  # an arm is rare below 0.04
        learner.law[:] = law
        learner.update(arm, losses[arm])
        estimates.append(learner.totals)
    assert law @ estimates == pytest.approx(losses)
    assert np.array(estimates)[[0, 2]] == pytest.approx(np.array([[0.5 + 0.4 / 0.7, 0.5, 0], [0.5, 0.5, 60]]))
    with pytest.raises(ValueError, match="no bound"):
        learner.bound(10)
