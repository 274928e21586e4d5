"""Choosing what to practise."""

from collections.abc import Iterator
from itertools import groupby

from tui_infer.course.loader import Course
from tui_infer.report.lines import Span
from tui_infer.study.mastery import Mastery
from tui_infer.study.on_demand import MISTAKES, mistakes
from tui_infer.study.progress import Progress
from tui_infer.ui.screens.finder import Finder
from tui_infer.ui.widgets.marks import short_tally, sign
from tui_infer.ui.widgets.menu import Item


class PracticeScreen(Finder):
    def __init__(self, lesson: str = "") -> None:
        items = list(_choices(self.app.progress, self.app.course, self.app.ascii))
        at = next((at for at, item in enumerate(items) if lesson in item.names), 0)
        super().__init__(["Practice", "What would you like to practise?"], items, at)


def _choices(progress: Progress, course: Course, ascii: bool) -> Iterator[Item]:
    mastery, shaky = Mastery(progress, course), len(mistakes(progress, course))
    yield Item([Span("My mistakes")], f"app.practice({MISTAKES!r})", [Span(f"{shaky or 'none'} shaky", "faint")])
    yield Item([Span("Placement: where should I start?")], "app.placement", [Span("15 minutes", "faint")])
    for (number, title), part in groupby(course, lambda lesson: (lesson.number[0], lesson.part_title)):
        lessons = [lesson for lesson in part if lesson.activity_ids("exercise")]
        yield Item()
        tally = short_tally(mastery.of_exercises(*lessons), ascii)
        yield Item([Span(title, "heading")], f"app.practice('{number}')", tally)
        for lesson in lessons:
            signs = [sign(state, ascii) for state in mastery.of_exercises(lesson)]
            yield Item([Span(f"  {lesson.title}")], f"app.practice({lesson.id!r})", signs, names=[lesson.id])
