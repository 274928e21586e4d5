"""The ways from one screen to another. Each screen is imported when it is first opened."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tui_infer.course.lesson import Lesson, Page

if TYPE_CHECKING:
    from tui_infer.ui.forms.calculator import CalculatorView
    from tui_infer.ui.shell import Shell


class Routes:
    def __init__(self, shell: Shell) -> None:
        self._shell = shell
        self._forms: dict[str, CalculatorView] = {}  # so that what was typed is there on coming back

    def start(self, where: str, name: str) -> None:
        from tui_infer.ui.menus.course_map import CourseMap

        shell = self._shell
        shell.push(CourseMap(shell))
        if shell.course.faults:
            shell.say(f"Not every lesson could be loaded: see the foot of the map. {shell.course.faults[0]}", "warning")
        if where == "review":
            self.review()
        elif where == "calculator":
            self.calculators()
            if name:
                self.calculator(name)
        elif where == "lesson":
            lesson = shell.course.lesson(name) if name else shell.progress.next_lesson(shell.course)
            if lesson:
                self.lesson(lesson)

    def lesson(self, lesson: Lesson, page: Page | None = None) -> None:
        from tui_infer.ui.pages.lesson import LessonView

        self._shell.push(LessonView(self._shell, lesson, page))

    def review(self) -> None:
        from tui_infer.ui.pages.review import ReviewView

        self._shell.warm_up.finish()
        self._shell.push(ReviewView(self._shell))

    def calculator(self, name: str) -> None:
        self._shell.warm_up.finish()
        from tui_infer.ui.forms.calculator import CalculatorView

        if name not in self._forms:
            self._forms[name] = CalculatorView(self._shell, name)
        self._shell.push(self._forms[name])
        self._forms[name].bench.run()

    def calculators(self) -> None:
        from tui_infer.ui.menus.lookups import calculators

        self._shell.push(calculators(self._shell))

    def glossary(self) -> None:
        from tui_infer.ui.menus.lookups import GLOSSARY, glossary

        if self._shell.view.title != GLOSSARY:
            self._shell.push(glossary(self._shell))

    def search(self) -> None:
        from tui_infer.ui.menus.lookups import course_search

        self._shell.push(course_search(self._shell))
