"""Ways through the course, for learners with different needs."""

from collections.abc import Sequence
from dataclasses import dataclass

from tui_infer.course.lesson import Lesson
from tui_infer.course.loader import Course, our_lessons
from tui_infer.errors import unknown


@dataclass(frozen=True)
class Route:
    """It has whole `parts`, the lessons that are its `goals`, and all that these build on."""

    name: str
    title: str
    purpose: str
    parts: Sequence[int] = ()
    goals: str = ""

    def lessons(self, course: Course) -> list[Lesson]:
        """In the order taught. A teacher's own lessons are on every route."""
        wanted, ours = set(self.goals.split()), our_lessons().resolve()
        for lesson in reversed(list(course)):
            if lesson.id in wanted or lesson.number[0] in self.parts or not lesson.path.is_relative_to(ours):
                wanted |= {lesson.id, *lesson.needs}
        return [lesson for lesson in course if lesson.id in wanted]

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
            parts=(3, 8),
            goals="two-by-two non-regular priors estimating-equations "
            "limit-theorems laplace empirical-distribution bootstrap",
        ),
        Route(
            "applied",
            "Applied work",
            "What you need to fit models to data, and to know when the usual output misleads. Each lesson ends at a "
            "calculator for your own files.",
            goals="nonlinear-regression matched-pairs separation quasi-likelihood gee robust-estimation "
            "linear-hypotheses multiple-testing bootstrap randomisation",
        ),
    )
}


def find_route(name: str) -> Route:
    if name not in ROUTES:
        raise unknown("route", name, ROUTES)
    return ROUTES[name]
