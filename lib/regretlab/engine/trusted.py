"""The classes that play without checks, because the test suite audits each of them.

Every other class is checked as a reader's is, wherever it is defined. So is a subclass of one of these, and
one whose method has been replaced.
"""

from .source import reading_of, replaced_methods

TRUSTED = {
    f"regretlab.{module}.{name}"
    for module, names in {
        "game.advice": "Advised",
        "game.checked": "CheckedAdversary CheckedLearner",
        "game.common": "CommonLearner",
        "game.comparators": "BestArm BestExpert BestPath Known",
        "game.feedback": "Bandit Counterfactual FeedbackGraph Full",
        "game.loop": "Run",
        "game.losses": "HeldLosses LossOfOneArm ObliviousLosses RememberedLosses RowsOfTable",
        "game.records": "AddingUp Bystander ConstantMeans KnownTotals Log NoMeans RecordedLearner Score "
        "StatedMeans Totals",
        "game.wrapping": "Silent SwitchingCost",
        "data.table": "Table",
        "learners.anytime_exp3": "AnytimeExp3",
        "learners.baselines": "FollowTheLeader NeverSwitch Uniform",
        "learners.blocked": "Blocked NumberTotal VectorTotal",
        "learners.dartboard": "ShrinkingDartboard",
        "learners.exp2": "Exp2",
        "learners.exp3": "Exp3",
        "learners.exp3_g": "Exp3G",
        "learners.exp3_ix": "Exp3IX",
        "learners.exp3_s": "Exp3S",
        "learners.exp4": "Exp4",
        "learners.fixed_share": "FixedShare",
        "learners.floored": "FlooredMirrorDescent",
        "learners.greedy": "Greedy",
        "learners.hedge": "Hedge",
        "learners.lazy_leader": "FollowTheLazyLeader",
        "learners.least_squares": "LeastSquares",
        "learners.loss_exp3": "LossExp3",
        "learners.shared_weights": "SharedWeights UnsharedWeights",
        "learners.thompson": "Thompson",
        "learners.tsallis_inf": "Columns TsallisInf TsallisTogether",
        "learners.tsallis_switch": "TsallisSwitch",
        "learners.ucb1": "Optimism UCB1",
        "learners.watchers": "GroupedWatchers ListedWatchers",
        "learners.weights": "ExponentialWeights",
        "adversaries.bernoulli": "Bernoulli",
        "adversaries.coins": "Coins",
        "adversaries.delayed_loss": "DelayedLoss",
        "adversaries.growing_phases": "GrowingPhases",
        "adversaries.grudge": "Grudge",
        "adversaries.multiscale_walk": "MultiScaleWalk",
        "adversaries.realise": "Onlooker",
        "adversaries.tree_walk": "TreeWalk",
        "adversaries.warm_up": "WarmUp",
        "claims.impostors": "Constant",
        "theory.plans": "PlannedPlayer",
        "theory.probe_then_commit": "ProbeThenCommit",
    }.items()
    for name in names.split()
}


def is_listed(cls: type) -> bool:
    return f"{cls.__module__}.{cls.__qualname__}" in TRUSTED


def is_trusted(value: object) -> bool:
    return is_listed(cls := type(value)) and reading_of(cls).is_ours and not replaced_methods(value)
