"""Short questions, in the order of the course, that say where to start."""

from tui_infer.course.loader import Course
from tui_infer.errors import UserError
from tui_infer.study.practice import Practice, fresh_seed
from tui_infer.study.progress import Progress
from tui_infer.study.review import Ending, Item, Review, exercises_of
from tui_infer.study.rounds import Round

# Each stands for a stretch of the course: its topic, its first lesson, and the exercise. None has options.
STRETCHES = (
    ("Confidence limits", "likelihood", ("confidence", "upper-limit")),
    ("Posteriors and prediction", "posterior", ("prediction-and-decision", "predictive-variance")),
    ("Sufficiency", "sufficiency", ("sufficiency", "weighted-score")),
    ("Exact conditional tests", "exponential-families", ("exponential-families", "exact-test")),
    ("The score", "score", ("score", "one-score")),
    ("Information", "information", ("reparameterization", "log-odds")),
    ("Nuisance parameters", "three-tests", ("several-parameters", "standard-error")),
    ("When the usual theory fails", "non-regular", ("boundary", "cut-off")),
    ("Priors", "agreement-and-difference", ("priors", "change-scale")),
    ("Estimating equations", "estimating-equations", ("estimating-equations", "second-moment")),
    ("Best estimators", "completeness", ("unbiased-estimation", "lognormal")),
    ("Decisions and best tests", "decision-theory", ("best-tests", "shopping")),
    ("Limits", "convergence", ("convergence", "divisor")),
    ("Higher order and resampling", "laplace", ("laplace", "bic")),
    ("Models in use", "generalised-linear-models", ("generalised-linear-models", "analysis")),
)
_AFTER_THEM = "pairs-derivation"
_TRIES = 2  # one slip is not ignorance


class Placement(Review):
    """It keeps to the learner's route, and ends after two misses in a row.

    Its answers are stored apart, so the lessons and review are as they were.
    """

    advice = "Two tries each, without hints. Skip any that you cannot do in a minute."

    def __init__(self, progress: Progress, course: Course) -> None:
        super().__init__(progress, course, [], "Placement")
        by_key = {item.key: item for item in exercises_of(course)}
        if missing := [key for *_, key in STRETCHES if key not in by_key]:
            raise UserError(f"the placement needs the exercise {'/'.join(missing[0])}, which could not be loaded.")
        route = {lesson.id for lesson in progress.route.lessons(course)}
        self._stretches = [(topic, first, key) for topic, first, key in STRETCHES if {first, key[0]} <= route]
        self.queue = self._all = [by_key[key] for *_, key in self._stretches]
        self._rounds: dict[tuple[str, str], Round] = {}

    def go(self, index: int) -> None:
        known = [self._knows(item) for item in self._all[: max(index, 0)]]
        stop = next((count for count in range(2, len(known) + 1) if not any(known[count - 2 : count])), None)
        self.queue = self._all[:stop]
        super().go(index)

    def ending(self) -> Ending:
        known = [self._knows(item) for item in self.queue]
        start = self.course.lesson(_AFTER_THEM if all(known) else self._stretches[known.index(False)][1])
        why = "You answered them all" if all(known) else "It leads to the first question that you missed"
        rows = [
            f"| {topic} | {'right' if knows else 'missed'} | [{self.course.lesson(id).title}]({id}) |"
            for (topic, id, _), knows in zip(self._stretches, known, strict=False)
        ]
        verdict = f"Start with [{start.title}]({start.id}), in {start.part_title}. {why}."
        caution = "One question on a topic is a rough guide, and no lesson is locked."
        table = "\n".join(["| Topic | Result | Its lessons begin with |", "| --- | --- | --- |", *rows])
        return Ending("Where to start", f"{verdict} {caution}\n\n{table}", start)

    def _begin(self, item: Item) -> Practice:
        lesson, page, _ = item
        seed = fresh_seed(self.progress, lesson, page.activity)
        practice = Practice(self.progress, lesson, page, seed, stored_as=f"placement/{lesson.id}")
        self._rounds[item.key] = practice.round  # starting afresh gives no more tries
        return practice

    def _knows(self, item: Item) -> bool:
        round = self._rounds.get(item.key)
        return round is not None and round.solved and not round.hints and len(round.attempts) <= _TRIES
