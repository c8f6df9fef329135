"""The shared helpers agree with NumPy to rounding, and their two forms with each other bit for bit."""

import numpy as np
import pytest

import regretlab as rl
from regretlab.engine.compiling import compiled_function
from regretlab.game import vectors
from regretlab.game.arrays import BadLaw, draw, drawing

sizes = pytest.mark.parametrize("size", [1, 2, 3, 4, 5, 7, 8, 9, 16, 37, 128, 1001])


def everything(a, b):
    totals, scaled, powers, pairs = a.copy(), np.empty_like(a), np.empty_like(a), np.empty(len(a) // 2)
    vectors.add_scaled(totals, b, 0.3)
    vectors.add_to(totals, a)
    vectors.scale_into(scaled, a, 0.3)
    vectors.exponentiate(a, powers)
    vectors.add_pairs(a[: 2 * len(pairs)], pairs)
    sums = vectors.sum_of(b), vectors.dot(b, b)
    return totals, scaled, powers, pairs, np.array(sums), vectors.least_of(a), vectors.first_least(a)


everything_compiled = compiled_function(everything)
draw_compiled = compiled_function(lambda law, uniform: draw(law, len(law), uniform))


def both_forms(a, b):
    interpreted, compiled = everything(a, b), everything_compiled(a, b)
    for one, other in zip(interpreted, compiled):
        np.testing.assert_array_equal(one, other)
    return compiled


@sizes
@pytest.mark.parametrize("scale", [1e-9, 1, 699])
def test_each_is_numpys_to_rounding(size, scale):
    rng = np.random.default_rng(size)
    a, b = scale * rng.uniform(-1, 1, size), rng.random(size)
    even = a[: size // 2 * 2]
    wanted = (
        a + 0.3 * b + a,
        0.3 * a,
        np.exp(a),
        even[::2] + even[1::2],
        [np.sum(b**n) for n in (1, 2)],
        a.min(),
        a.argmin(),
    )
    for got, value in zip(both_forms(a, b), wanted):
        np.testing.assert_allclose(got, value, rtol=2e-15)


@sizes
def test_a_tie_goes_to_the_first(size):
    for a in np.random.default_rng(size).integers(3, size=(20, size)).astype(float):
        assert both_forms(a, a)[-1] == a.argmin()


@sizes
@pytest.mark.parametrize(
    ("value", "power"), [(np.nan, np.nan), (-np.inf, 0), (-701, 0), (np.inf, np.exp(700))]
)
def test_nan_and_infinity_are_not_lost(size, value, power):
    for place in {0, size // 2, size - 1}:
        (a := np.ones(size))[place] = value
        _, _, powers, _, sums, _, least = both_forms(a, a)
        np.testing.assert_allclose(powers[place], power, rtol=2e-15)
        assert np.isfinite(sums).all() == np.isfinite(value)
        assert least == place or value > 1


@compiled_function
def tripled(vector):
    vectors.add_scaled(vector, vector, 2.0)
    return vectors.sum_of(vector), vectors.least_of(vector)


@sizes
def test_nothing_beyond_a_vector_is_read_or_written(size):
    (room := np.full(size + 16, -5.0))[8:-8] = 1
    assert tripled(room[8:-8]) == (3 * size, 3)
    assert room.tolist() == [-5] * 8 + [3] * size + [-5] * 8


@pytest.mark.parametrize("dtype", [float, np.float32, np.int64, bool])
def test_a_vector_may_be_a_column_and_of_any_type(dtype):
    dot = compiled_function(lambda one, other: vectors.dot(one, other))
    for size in 0, 1, 4, 5, 8, 9, 37:
        rng = np.random.default_rng(size)
        weights, table = rng.random(size), rng.integers(3, size=(size, 3)).astype(dtype)
        assert (
            dot(weights, table[:, 1])
            == vectors.dot(weights, table[:, 1])
            == pytest.approx(weights @ table[:, 1])
        )


def test_a_compiled_class_is_told_if_its_vectors_differ_in_length():
    @rl.compiled
    class Short(rl.Uniform):
        def __init__(self):
            self.arms, self.totals, self.round = 9, np.zeros(9), 0

        def update(self, arm, loss):
            self.round += 1
            vectors.add_to(self.totals, np.ones(9 if self.round < 1000 else 2))

    with pytest.raises(IndexError, match="differ in length"):
        rl.play(Short(), rl.Table(np.zeros((2000, 9))))


@sizes
def test_a_draw_inverts_the_running_sums(size):
    rng = np.random.default_rng(size)
    law = rng.random(size) * (rng.random(size) < 0.7) + (np.arange(size) == size // 2)
    law /= law.sum()
    for uniform in [0, 1 - 2**-53, *rng.random(200)]:
        wanted = min(law.cumsum().searchsorted(uniform, "right"), np.flatnonzero(law)[-1])
        assert draw(law, size, uniform) == draw_compiled(law, float(uniform)) == wanted


@sizes
@pytest.mark.parametrize("value", [np.nan, np.inf, -np.inf, -1e-3])
def test_a_compiled_draw_refuses_a_bad_law(size, value):
    for place in {0, size // 2, size - 1}:
        (law := np.full(size, 1 / size))[place] = value
        with pytest.raises(BadLaw):
            draw_compiled(law, 0.5)


@pytest.mark.parametrize("arms", [3, 70])
def test_an_interpreted_game_is_the_same_once_its_draws_are_compiled(arms, monkeypatch):
    class Tiring(rl.Learner):
        def __init__(self):
            self.arms, self.round = arms, 0

        def probabilities(self):
            return [(2 + (self.round >= 200)) * x / (arms * (arms - 1)) for x in range(arms)]

        def update(self, arm, loss):
            self.round += 1

    table, pulls = rl.Table(np.zeros((300, arms))), []
    monkeypatch.setattr(drawing, "call", drawing.plain)
    for work in -np.inf, np.inf:
        monkeypatch.setattr(drawing, "work", work)
        pulls.append(rl.play(Tiring(), table, 200, runs=3).pulls)
        assert (drawing.call is drawing.plain) == (work < 0)
        with pytest.raises(ValueError, match=r"in round 200 the probabilities of Tiring sum to 1\.5"):
            rl.play(Tiring(), table)
    assert np.array_equal(*pulls)


@pytest.mark.parametrize("arms", [2, 6, 19, 70])
@pytest.mark.parametrize(
    "kind",
    [
        rl.Hedge,
        rl.Exp3,
        rl.TsallisInf,
        rl.FlooredMirrorDescent,
        rl.ShrinkingDartboard,
        rl.FixedShare,
        rl.Exp3S,
    ],
)
def test_a_long_game_is_the_same_however_it_is_played(kind, arms):
    """A bandit learner magnifies any difference in rounding. Runs side by side may share their learning."""
    coins, learner = rl.Bernoulli(np.linspace(0.3, 0.7, arms)), kind.tuned(arms, 1500)
    for adversary in coins, rl.realise(coins, 1500):
        slow, few, many = (
            rl.play(learner, adversary, 1500, runs, compiled=compiled, threads=threads)
            for runs, compiled, threads in [(2, False, 1), (70, True, 2), (131, True, 1)]
        )
        assert np.array_equal(slow.pulls, few.pulls[:2]) and np.array_equal(few.scores, many.scores[:70])


@pytest.mark.parametrize("arms", [1, 2, 3, 8, 9, 40, 41])
@pytest.mark.parametrize(
    "make", [rl.UCB1, rl.TsallisInf, lambda arms: rl.TsallisInf(arms, reduced_variance=True)]
)
def test_a_run_is_the_same_in_any_company(make, arms):
    """Runs side by side find their laws, or their optimism, together. Here the learner has played before."""
    coins, learner = rl.Bernoulli(np.linspace(0.3, 0.7, arms)), make(arms)
    learner.update(0, 1.0)
    alone = rl.play(learner, coins, 300, 9, compiled=False)
    for runs in 1, 2, 3, 8, 9:
        together = rl.play(learner, coins, 300, runs, compiled=True, threads=1)
        assert np.array_equal(together.pulls, alone.pulls[:runs])
        assert np.array_equal(together.scores, alone.scores[:runs])
