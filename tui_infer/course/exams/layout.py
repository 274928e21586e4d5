"""A problem as lines, the same on a screen, in the line-by-line tutor and on paper."""

from collections.abc import Iterable
from dataclasses import dataclass

from tui_infer.course import layout
from tui_infer.course.exams.bank import page_named
from tui_infer.course.exams.problem import Part, Problem
from tui_infer.course.loader import Course
from tui_infer.report.lines import Line, Link, Paper, Span, line_width, stacked
from tui_infer.report.numbers import plural
from tui_infer.report.prose import prose, sentence


def prompt_lines(letter: str, part: Part, paper: Paper) -> list[Line]:
    marks = plural(part.worth, "mark") if len(part.shares) == 1 else f"{' + '.join(map(str, part.shares))} marks"
    return layout.labelled(f"({letter}) \\[{marks}\\]", part.question.prompt, paper)


def reread_lines(references: Iterable[str], course: Course, paper: Paper) -> list[Line]:
    lines: list[Line] = []
    for lesson, page in filter(None, (page_named(each, course) for each in references)):
        link = Span(f"{lesson.id}, page {lesson.pages.index(page) + 1}", Link.to(f"{lesson.id}/{page.id}"))
        lines += paper.wrap([link, Span(f": {page.title}")], "  ")
    return [*paper.say("To reread", "strong"), *lines] if lines else []


@dataclass(frozen=True)
class Printed:
    """A problem as a sheet, with or without its key. `suffix` follows a part's name, to give its seed."""

    id: str
    problem: Problem
    course: Course
    paper: Paper
    solutions: bool = False
    suffix: str = ""

    def lines(self) -> list[Line]:
        problem, paper = self.problem, self.paper
        title = paper.say(problem.title, "heading")
        return stacked(
            [*title, [Span("=" * max(map(line_width, title), default=0), "faint")]],
            paper.say(f"{plural(problem.worth, 'mark')}. About {plural(problem.minutes, 'minute')}.", "faint"),
            prose(problem.stem, paper),
            *(self._part(letter, part) for letter, part in problem.by_letter.items()),
        )

    def _how_to_type(self, letter: str) -> list[Line]:
        items = self.problem.items_of(letter)
        lines = self.paper.say("Give these in turn, with ; between them.", "faint") if len(items) > 1 else []
        for item in items:
            label = sentence(f"{item.label}: ", "faint") if item.label else []
            how = layout.how_to_type(item.question, "faint")
            lines += self.paper.wrap([*label, *how], "  " * bool(label))
        return lines

    def _part(self, letter: str, part: Part) -> list[Line]:
        paper, question = self.paper, part.question
        asked = stacked(
            prompt_lines(letter, part, paper),
            layout.listed_lines(question, paper),
            [
                *self._how_to_type(letter),
                *paper.say(f"Answer as exam/{self.id}/{letter}{self.suffix}", "faint"),
            ],
        )
        if not self.solutions:
            return asked
        return stacked(asked, layout.solution_lines(question, paper), reread_lines(part.reread, self.course, paper))
