"""Ways through the course, for learners with different needs."""

from collections.abc import Sequence
from dataclasses import dataclass

from tui_infer.course.lesson import Lesson
from tui_infer.course.loader import Course, our_lessons
from tui_infer.errors import unknown


@dataclass(frozen=True)
class Route:
    """It has whole `parts`, and some `others` by id. With all that those build on, it would be most of the course."""

    name: str
    title: str
    purpose: str
    parts: Sequence[int] = ()
    others: str = ""

    def lessons(self, course: Course) -> list[Lesson]:
        """In the order taught. A teacher's own lessons are on every route."""
        others, ours = self.others.split(), our_lessons().resolve()
        return [
            each
            for each in course
            if each.number[0] in self.parts or each.id in others or ours not in each.path.parents
        ]

    def length(self, course: Course) -> str:
        lessons = self.lessons(course)
        return f"{len(lessons)} lessons, about {sum(lesson.minutes for lesson in lessons) / 60:.0f} hours"


WHOLE = Route("all", "The whole course", "Every lesson, in the order taught.", parts=range(11))
ROUTES = {
    route.name: route
    for route in (
        WHOLE,
        Route(
            "firth",
            "Firth's course",
            "Firth's notes with their problems, and the first chapter of Cox: Parts 0 to 7.",
            parts=range(8),
        ),
        Route(
            "theory",
            "A theory exam",
            "What a graduate paper asks you to derive and prove: sufficiency, likelihood, best estimators and tests, "
            "decisions and limits. Drill each skill as you meet it, and sit an exam at the end.",
            parts=(0, 3, 8),
            others="questions-and-models confidence posterior prediction-and-decision linear-model "
            "rates-and-proportions sufficiency ancillarity families exponential-families two-by-two non-regular "
            "boundary wrong-model agreement-and-difference tests-and-bayes-factors priors empirical-bayes "
            "estimating-equations convergence limit-theorems laplace empirical-distribution bootstrap missing-data",
        ),
        Route(
            "applied",
            "Applied work",
            "What you need to fit models to data, and to know when the usual output misleads. Each lesson ends at a "
            "calculator for your own files.",
            parts=(0, 10),
            others="questions-and-models confidence posterior linear-model nonlinear-regression rates-and-proportions "
            "sufficiency exponential-families two-by-two stratified-tables matched-pairs binary-deviance score "
            "information large-samples three-tests several-parameters profile-likelihood separation wrong-model "
            "priors empirical-bayes estimating-equations quasi-likelihood gee linear-hypotheses multiple-testing "
            "bootstrap randomisation",
        ),
    )
}


def find_route(name: str) -> Route:
    if name not in ROUTES:
        raise unknown("route", name, ROUTES)
    return ROUTES[name]
