"""One class for each skill: what it asks, when it applies, its names and mistakes, and its worked solution."""

from tui_infer.course.drills.drill import Drill
from tui_infer.course.drills.skills.bayes_rule import BayesRule
from tui_infer.course.drills.skills.best_test import BestTest
from tui_infer.course.drills.skills.canonical import Canonical
from tui_infer.course.drills.skills.delta_method import DeltaMethod
from tui_infer.course.drills.skills.functions import Bound, OtherScale
from tui_infer.course.drills.skills.information import Information
from tui_infer.course.drills.skills.jeffreys import Jeffreys
from tui_infer.course.drills.skills.limit_law import LimitLaw
from tui_infer.course.drills.skills.log_likelihood import LogLikelihood
from tui_infer.course.drills.skills.mle import Mle
from tui_infer.course.drills.skills.moments import Efficiency, Moments
from tui_infer.course.drills.skills.posterior import Posterior
from tui_infer.course.drills.skills.risk import Risk
from tui_infer.course.drills.skills.score import Score
from tui_infer.course.drills.skills.statistics import LikelihoodRatio, ScoreTest, Wald
from tui_infer.course.drills.skills.sufficient import Sufficient
from tui_infer.course.drills.skills.unbiased import Unbiased

_ALL: list[type[Drill]] = [
    LogLikelihood, Sufficient, Canonical, Score, Mle, Information, OtherScale, Bound, LimitLaw, Moments, Efficiency,
    Wald, ScoreTest, LikelihoodRatio, Jeffreys, Posterior, Unbiased, Risk, BayesRule, BestTest, DeltaMethod,
]  # fmt: skip
DRILLS = {each.skill: each for each in _ALL}
