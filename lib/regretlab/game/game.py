"""A learner and an adversary made ready for the loop, and the workers that play their runs."""

import collections
import contextlib
import sys
from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np

from ..engine import store
from ..engine.compiling import can_compile, native
from ..engine.streams import SIDES, CommonGenerators, Words, generator, seeds_of
from ..engine.workers import PLAYED, ROUND, STOP, new_status
from .arrays import Rng, drawing
from .by_hand import in_a_game
from .checked import CheckedAdversary, CheckedLearner, UndeclaredPast, explaining
from .common import with_common_parts
from .entrants import Entrant
from .inspection import no_past_for
from .interpreting import QuietRun, in_blocks, is_quiet, lighten, only_draws_arms
from .loop import Run
from .matchup import Rules
from .protocol import Adversary, Learner
from .sheets import SHARING_SEATS, Sheet
from .validation import name_of
from .wrapping import without_fee

# Interpret until as much time would have gone as it takes to compile, to import Numba, or to load stored
# code.
WORTH_COMPILING, WORTH_IMPORTING, WORTH_LOADING = 2**18, 2**16, 2**12  # rounds × arms
# What compiled code is shown in place of a run's generators. Nothing draws from these.
_MODELS = [np.random.Generator(np.random.SFC64(side)) for side in range(SIDES)]
_work_done: collections.Counter[str] = collections.Counter()


class Game:
    """All that is needed to play any run. Its random numbers depend on the seed and its number alone.

    So every learner meets the same losses, and it does not matter who plays which run.
    """

    def __init__(self, learner: Learner, adversary: Adversary, rules: Rules, seed: int) -> None:
        self.learner, self.adversary = Entrant(learner), Entrant(without_fee(adversary))
        self.rules, self.seed = rules, seed
        self.is_trusted = self.learner.is_trusted and self.adversary.is_trusted
        self.checks_learner, self.checks_adversary = (
            not self.learner.is_trusted,
            not self.adversary.is_trusted,
        )

    def __getstate__(self) -> dict[str, Any]:
        return {name: item for name, item in vars(self).items() if name != "common"}

    @cached_property
    def common(self) -> CommonGenerators:
        return CommonGenerators([*self.learner.outside.generators, *self.adversary.outside.generators])

    def check_everything(self) -> None:
        """Check the library's own classes too, as an audit must."""
        self.checks_learner = self.checks_adversary = True

    def will_compile(self, wish: bool | None, rounds: int, purpose: str) -> bool:
        obstacle = self.learner.why_interpreted() or self.adversary.why_interpreted()
        if wish and obstacle:
            raise ValueError(f"compiled=True {obstacle}")
        if obstacle or wish is False or not can_compile():
            return False
        if not self.is_trusted:  # the reader asked for it, and should hear at once if it cannot be done
            return True
        players, rules = self.learner.players + self.adversary.players, self.rules
        pairing = "-".join([*map(name_of, players), rules.feedback.name, rules.standard, purpose])
        work = _work_done[pairing] = _work_done[pairing] + rounds * (rules.arms + rules.experts)
        # Which way a game is played must not change its numbers, so one that could is always compiled.
        if wish or work >= WORTH_COMPILING or any(getattr(each, "rounds_its_own_way", 0) for each in players):
            store.note(pairing)
            return True
        return work >= (WORTH_LOADING if "numba" in sys.modules else WORTH_IMPORTING) and store.is_noted(
            pairing
        )


class Worker:
    """Plays runs of a game into a sheet, whose first row is for the run `first`.

    Each thread needs its own.
    """

    def __init__(self, game: Game, sheet: Sheet, compiled: bool, first: int = 0, runs: int = 1) -> None:
        """`runs` is the most that it will be given at a time."""
        self.game, self.sheet, self.compiled, self.first = game, sheet, compiled, first
        self.status, self.seats = new_status(), min(runs, sheet.seats)
        if compiled:
            run, is_lone = self._seat(*_MODELS), sheet.seats == 1
            self.repeater = native().Repeater(run, _MODELS, self.status, sheet.outputs, self.seats, is_lone)

    @property
    def rounds_played(self) -> int:
        return int(self.status[PLAYED] + (0 if self.compiled else self.status[ROUND]))

    def stop(self) -> None:
        self.status[STOP] = 1

    def play(self, runs: range) -> None:
        self.play_seeds(runs.start - self.first, seeds_of(self.game.seed, runs))

    def play_seeds(self, row: int, seeds: Words) -> None:
        game, rounds, status = self.game, self.sheet.rounds, self.status.data
        with explaining(game.learner.name, game.adversary.name, self.status, self.compiled):
            if self.compiled:
                return self.repeater(row, rounds, seeds)
            with self._interpreting():
                for run, words in enumerate(seeds, row):
                    if not game.is_trusted:
                        game.common.reseed(words)
                    (copy := self._seat(*map(generator, words))).start()
                    for t in range(rounds):
                        status[ROUND] = t
                        copy.choose(t)
                        copy.settle(run, t)
                    status[ROUND], status[PLAYED] = 0, status[PLAYED] + rounds
                self.after_last_run()

    def after_last_run(self) -> None:
        """For a subclass that wants to look at `players` and the common generators as the run left them."""

    @contextlib.contextmanager
    def _interpreting(self) -> Iterator[None]:
        with in_a_game(), contextlib.nullcontext() if self.game.is_trusted else self.game.common.borrowed():
            yield

    def _seat(self, learner_rng: Rng, adversary_rng: Rng) -> Run:
        game, rules, status = self.game, self.game.rules, self.status
        learner, adversary = self.players = game.learner.copy(learner_rng), game.adversary.copy(adversary_rng)
        no_past = no_past_for(adversary)
        if self.compiled and isinstance(no_past, UndeclaredPast):  # a rehearsal has seen that it is not read
            no_past = np.broadcast_to(np.int64(0), 0)
        learner, losses, comparator, record = self.sheet.seat(learner, adversary, no_past)
        checks_learner = game.checks_learner
        kind = QuietRun if not self.compiled and is_quiet(learner, adversary) else Run
        if not self.compiled:
            lighten(*self.players, losses, comparator, record)
            if only_draws_arms(learner) and not game.learner.has_generators:
                drawing.foresee(self.sheet.rounds, rules.arms)
                # The default `act` is check enough, and one number needs no copy.
                learner_rng, checks_learner = (
                    in_blocks(learner_rng),
                    checks_learner and rules.feedback.is_vector,
                )
        elif self.sheet.seats == SHARING_SEATS and not checks_learner:
            learner = with_common_parts(learner, status)
        elif not checks_learner and hasattr(learner, "_in_company"):
            learner = learner._in_company(status, self.seats)
        if checks_learner:
            learner = CheckedLearner(learner, rules.arms, status)
        if game.checks_adversary:
            adversary = CheckedAdversary(adversary, status)
        return kind(
            learner, adversary, learner_rng, adversary_rng, losses, rules.feedback, comparator, record
        )
