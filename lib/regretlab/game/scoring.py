"""Play many runs for their scores: here, on threads, or on an executor."""

from concurrent.futures import Executor

import numpy as np

from ..engine.outside import Outside
from ..engine.streams import seeds_of
from ..engine.workers import batches_of, on_executor, on_threads, progress_bar
from .arrays import Arms, Vector
from .game import Game, Worker
from .gate import COMPARED, Gate
from .inspection import states_means
from .matchup import BEST_ARM
from .sheets import SHARING_SEATS, ScoreSheet, Scoring, Sheet, Sums, SumSheet
from .wrapping import has_hook, source_of

BATCH_ROUNDS, BATCH_RUNS = 2**21, 2**13
# Rounds × arms that compiled code plays too soon to need a thread: any code; the library's, on one core.
BRIEF, BRIEF_ALONE = 2**18, 2**22


def play_sheet(game: Game, sheet: Sheet, runs: int, compiled: bool, threads: int = 1) -> None:
    """Play the first runs of a game into a sheet, with a progress bar, and ready to be interrupted."""
    is_lone = game.is_trusted and min(runs, threads) == 1
    if compiled and runs * sheet.rounds * game.rules.arms <= (BRIEF_ALONE if is_lone else BRIEF):
        Worker(game, sheet, compiled, runs=runs).play(range(runs))
        return
    batches = batches_of(runs, min(_batch(sheet), -(-runs // threads)))
    workers = [
        Worker(game, sheet, compiled, runs=len(batches[0])) for _ in batches[: threads if compiled else 1]
    ]
    with progress_bar(runs * sheet.rounds, lambda: sum(worker.rounds_played for worker in workers)):
        if compiled:
            on_threads(workers, batches)
        else:
            for batch in batches:
                workers[0].play(batch)


def _batch(sheet: Sheet) -> int:
    return SHARING_SEATS * max(1, min(BATCH_RUNS, BATCH_ROUNDS // sheet.rounds) // SHARING_SEATS)


def is_fixed(gate: Gate) -> bool:
    """Whether every run meets the same losses, as far as the adversary's class shows."""
    moves = any(has_hook(source_of(gate.adversary), hook) for hook in ("start", "advance"))
    return not (moves or gate.game.rules.memory or gate.game.adversary.has_generators)


def score_runs(
    gate: Gate, checkpoints: Arms, runs: int, wish: bool | None, threads: int, executor: Executor | None
) -> tuple[Vector, Arms, bool]:
    """The scores, the pulls, and whether the losses are known to be the same in every run."""
    game, rules = gate.game, gate.game.rules
    compiled = game.will_compile(wish, runs * rules.rounds, "scores")
    source, is_best_arm = source_of(gate.adversary), rules.standard == BEST_ARM
    is_table = game.adversary.is_trusted and hasattr(source, "totals_at")
    known = None
    if is_table and is_best_arm:
        known = Sums(totals := source.totals_at(checkpoints), totals.min(axis=1))
    elif is_fixed(gate) and not (rules.feedback.is_vector and is_best_arm):
        known = _add_up(gate, checkpoints, compiled)
    has_means = states_means(source, rules, (np.ndarray,) if compiled else (np.ndarray, list, tuple))
    constant_means = (
        has_means and is_best_arm and game.adversary.is_trusted and not source.means.flags.writeable
    )
    scoring = Scoring(checkpoints, known, has_means, constant_means)

    if compiled and not game.is_trusted:
        opening = np.arange(min(rules.rounds, COMPARED), 0, -8)[::-1].copy()
        unscored = known and SumSheet(rules, opening).sums
        short = scoring._replace(checkpoints=opening, known=unscored)
        gate.refuse_unfaithful([ScoreSheet(rules, short, 1), ScoreSheet(rules, short, 1)])
    if executor is None:
        play_sheet(game, sheet := ScoreSheet(rules, scoring, runs), runs, compiled, threads)
        scores, pulls = sheet.scores, sheet.pulls
    else:
        scores, pulls = map(np.concatenate, zip(*on_executor(_Task(game, scoring, compiled), runs, executor)))
    if not compiled:  # compiled code can neither change a global nor draw unseeded
        gate.confirm()
    return scores, pulls, is_table or known is not None or (game.adversary.is_trusted and is_fixed(gate))


def _add_up(gate: Gate, checkpoints: Arms, compiled: bool) -> Sums | None:
    """The totals of fixed losses, unless they turn out to be drawn from `numpy.random` or `random`."""
    game, sheet = gate.game, SumSheet(gate.game.rules, checkpoints)
    if compiled or game.is_trusted:
        play_sheet(game, sheet, 1, compiled)
        return sheet.sums
    worker = _DrawWatcher(game, sheet, compiled)
    with gate.rehearsing(), progress_bar(sheet.rounds, lambda: worker.rounds_played):
        worker.play(range(1))
    return None if worker.has_drawn else sheet.sums


class _DrawWatcher(Worker):
    def after_last_run(self) -> None:
        common, positions = self.game.common, self.game.common.positions()
        common.reseed(seeds_of(self.game.seed, range(1))[0])
        self.has_drawn = positions != common.positions()


class _Task:
    """Plays any batch of runs, in any process, with the values that the reader's code sees in this one."""

    def __init__(self, game: Game, scoring: Scoring, compiled: bool) -> None:
        self.game, self.scoring, self.compiled = game, scoring, compiled

    def __call__(self, runs: range) -> tuple[Vector, Arms]:
        sheet = ScoreSheet(self.game.rules, self.scoring, len(runs))
        worker = Worker(self.game, sheet, self.compiled, runs.start, len(runs))
        for batch in batches_of(len(runs), _batch(sheet)):
            worker.play(runs[batch.start : batch.stop])
        return sheet.scores, sheet.pulls

    def __getstate__(self) -> dict[str, object]:
        entrants = self.game.learner, self.game.adversary
        return vars(self) | {
            "outside": [entry for entrant in entrants for entry in entrant.outside.portable()]
        }

    def __setstate__(self, state: dict[str, object]) -> None:
        Outside.install(state.pop("outside"))  # type: ignore[arg-type]
        vars(self).update(state)
