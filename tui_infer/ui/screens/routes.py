"""Choosing a way through the course."""

from functools import partial
from itertools import groupby

from tui_infer.course.loader import Course
from tui_infer.course.routes import ROUTES, Route
from tui_infer.report.lines import Line, Paper, Span, stacked
from tui_infer.ui.screens.finder import Finder
from tui_infer.ui.widgets.menu import Item


class RoutesScreen(Finder):
    DEFAULT_CSS = """
    RoutesScreen.-narrow {
        #found { height: 8; }
        Scroller { height: 1fr; max-height: 100%; }
    }
    """

    def __init__(self) -> None:
        course, chosen = self.app.course, self.app.progress.route
        items = [
            Item(
                [Span("› " if route == chosen else "  ", "faint"), Span(route.title)],
                f"follow({route.name!r})",
                [Span(route.length(course), "faint")],
                partial(_about, route, course),
            )
            for route in ROUTES.values()
        ]
        super().__init__(["Routes", "What do you need?"], items, list(ROUTES).index(chosen.name))


def _about(route: Route, course: Course, paper: Paper) -> list[Line]:
    parts = groupby(route.lessons(course), lambda lesson: lesson.part_title)
    listed = ([*paper.say(part, "heading"), *paper.say("; ".join(each.title for each in its))] for part, its in parts)
    return stacked(paper.say(route.purpose), *listed)
