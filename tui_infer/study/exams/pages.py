"""The pages of a sitting as lines, for the screens and the line-by-line tutor alike."""

from itertools import chain, repeat
from math import ceil

from tui_infer.course import layout
from tui_infer.course.answers import Proof, Question
from tui_infer.course.exams.layout import reread_lines
from tui_infer.course.exams.marking import Result, caution, unreadable
from tui_infer.course.exams.problem import Item
from tui_infer.course.proof_layout import credit_lines, offer_lines
from tui_infer.errors import UserError
from tui_infer.report.lines import Line, Paper, Span, Style, pad, stacked
from tui_infer.report.numbers import plural
from tui_infer.report.prose import sentence
from tui_infer.study.exams.sitting import Place, Sitting

_RULES = (
    "Answer in any order. What you type is read back, but there are no hints or marks until you hand in. Show your "
    "working for a formula, one step a line: its key steps earn marks even if the answer is wrong. A result that "
    "follows from your own earlier slip gets its marks. The clock stops when you pause or leave, and all is saved."
)
_CELL = 11  # columns for one part in a problem's row


def state(sitting: Sitting, place: Place) -> Span:
    """How a part stands, in a word or two."""
    if sitting.paper.handed_in:
        results, worth = sitting.results(place), place.part.worth
        earned = sum(result.earned for result in results)
        if any(result.pending for result in results):
            return Span(f"?/{worth}", "warning")
        return Span(f"{earned}/{worth}", "right" if earned == worth else "warning" if earned else "wrong")
    texts = [sitting.text(place, item) for item in place.items]
    if any(map(unreadable, place.items, texts)):
        return Span("unread", "wrong")
    written = [bool(text.strip()) for text in texts]
    has_gaps = any(
        caution(item, text)
        for item, text in zip(place.items, texts, strict=True)
        if item.question.kind in ("proof", "formula")
    )
    if all(written) and not has_gaps:
        return Span("done")
    return Span("begun", "warning") if any(written) else Span("blank", "faint")


def cover_lines(sitting: Sitting, paper: Paper) -> list[Line]:
    """It shows no question, since the clock is stopped."""
    if sitting.begun:
        return stacked(
            paper.say(f"The clock is stopped, with {sitting.paper.time_left}.", "strong"), _grid(sitting, paper)
        )
    size = f"{plural(sitting.worth, 'mark')} in {plural(sitting.paper.allowed // 60, 'minute')}."
    titles = (f"{count}. {each.title} ({each.worth} marks)" for count, each in enumerate(sitting.problems.values(), 1))
    return stacked(paper.say(size, "strong"), [line for row in titles for line in paper.say(row)], paper.say(_RULES))


def ending_lines(sitting: Sitting, paper: Paper) -> list[Line]:
    """What to know before handing in."""
    states = {place.name: state(sitting, place).text for place in sitting.places}
    unread = [name for name, text in states.items() if text == "unread"]
    left = sum(text in ("blank", "begun") for text in states.values())
    warning = f"An answer cannot be read in {', '.join(unread)}. Retype it, or you will have to mark it yourself."
    return stacked(
        _grid(sitting, paper),
        paper.say(warning, "wrong") if unread else [],
        paper.say(f"{plural(left, 'part is', 'parts are')} not finished.") if left else [],
    )


def summary_lines(sitting: Sitting, paper: Paper) -> list[Line]:
    results, sat = sitting.all_results, sitting.paper
    earned, pending = sum(each.earned for _, each in results), [(at, each) for at, each in results if each.pending]
    notes = [f"You took {ceil(sat.used / 60)} of the {plural(sat.allowed // 60, 'minute')}."]
    if late := sitting.late_marks:
        notes.append(f"{plural(late, 'mark')} came from answers changed after time.")
    if method := sum(each.for_method for _, each in results):
        notes.append(f"{plural(method, 'mark is', 'marks are')} for method.")
    if own := sum(each.earned for _, each in results if each.points and not each.for_method):
        notes.append(f"{plural(own, 'mark is', 'marks are')} self-assessed.")
    if missed := sum(sitting.was_missed(place) for place in sitting.places):
        notes.append(f"{plural(missed, 'part has', 'parts have')} gone to review and to My mistakes.")
    names = ", ".join(dict.fromkeys(place.name for place, _ in pending))
    waiting = f"Up to {sum(each.item.worth - each.earned for _, each in pending)} more are yours to assess, in {names}."
    return stacked(
        [
            *paper.wrap([Span(f"{earned} of {sitting.worth} marks. ", "strong"), Span(" ".join(notes))]),
            *(paper.say(waiting, "warning") if pending else []),
        ],
        _grid(sitting, paper),
        reread_lines(to_reread(sitting), sitting.course, paper),
    )


def to_reread(sitting: Sitting) -> list[str]:
    """The pages for the parts that lost marks, in the order of the course."""
    lost = [place for place, each in sitting.all_results if each.earned < each.item.worth and not each.pending]
    named = {page for place in lost for page in place.part.reread}
    in_order = (f"{lesson.id}/{page.title}" for lesson in sitting.course for page in lesson.pages)
    return [page for page in in_order if page in named]


def _grid(sitting: Sitting, paper: Paper) -> list[Line]:
    lines: list[Line] = []
    for count, (id, problem) in enumerate(sitting.problems.items(), 1):
        places = [place for place in sitting.places if place.id == id]
        title = [Span(f"{count}. {problem.title}", "heading")]
        if sitting.paper.handed_in:
            earned = sum(result.earned for place in places for result in sitting.results(place))
            title.append(Span(f" ({earned} of {problem.worth})"))
        lines += paper.wrap(title)
        cells = [(f"({place.letter}) ", state(sitting, place)) for place in places]
        across = max((paper.width - 3) // _CELL, 1)
        for start in range(0, len(cells), across):
            row = [Span("   ")]
            for label, (text, style) in cells[start : start + across]:
                row += [Span(label, "faint"), Span(pad(text, _CELL - len(label)), style)]
            lines.append(row)
    return lines


def reading_lines(item: Item, text: str, paper: Paper, lead: str = "reads as") -> list[Line]:
    """How an answer is understood, or why it is not; or else what to type."""
    if not text.strip():
        return paper.wrap(layout.how_to_type(item.question, "faint"))
    try:
        lines = layout.read_back_lines(item.question, text, paper, lead)
    except UserError as error:
        return paper.say(f"Cannot be read: {error.message}", "warning")
    return [*lines, *paper.say(caution(item, text), "warning")]


def result_lines(result: Result, paper: Paper) -> list[Line]:
    item, mark = result.item, result.mark
    style: Style = "right" if result.earned == item.worth else "warning" if result.earned or result.pending else "wrong"
    score = Span(f"{'?' if result.pending else result.earned} of {item.worth}", style)
    head = paper.wrap([*sentence(f"{item.label or 'Your answer'}: ", "strong"), score])
    if not mark:
        return [*head, *paper.say("Not answered.", "faint", "  ")]
    if isinstance(item.question, Proof) and not result.points:
        return [*head, *credit_lines(item.question, result.text, paper)]
    rows = [] if mark.steps[1:] else result.text.splitlines()  # working is listed with its mark
    typed = [line for row in rows for line in paper.say(row, "code", "  ")]
    if item.question.kind == "prose":
        return [*head, *typed]
    undecided = paper.say("This could not be marked, so it is yours to assess.", "warning")
    method = f"{plural(result.for_method, 'mark')} for method: {'; '.join(result.key_steps)}."
    return [
        *head,
        *typed,
        *layout.mark_lines(mark, paper),
        *(paper.wrap(sentence(method, "right"), "  ") if result.for_method else []),
        *(undecided if result.points else []),
    ]


def marked_lines(sitting: Sitting, place: Place, paper: Paper) -> list[Line]:
    """All that follows the question, once the paper is handed in."""
    question, results = place.part.question, sitting.results(place)
    is_ticked = question.kind == "prose" and results[0].points  # then its points are listed there
    return stacked(
        _given_lines(question, paper),
        *(result_lines(result, paper) for result in results),
        layout.labelled("A model answer.", question.solution, paper)
        if is_ticked
        else layout.solution_lines(question, paper),
        reread_lines(place.part.reread, sitting.course, paper),
    )


def _given_lines(question: Question, paper: Paper) -> list[Line]:
    """A proof's steps are all in its solution, so only its conditions are listed."""
    return offer_lines(question, paper, ()) if isinstance(question, Proof) else layout.listed_lines(question, paper)


def points(sitting: Sitting, place: Place) -> list[tuple[str, bool]]:
    """All that the learner may tick in a part, and whether they have."""
    return [
        (f"{result.item.label}: {point}" if result.item.label else point, tick)
        for result in sitting.results(place)
        for point, tick in zip(result.points, chain(result.ticks or (), repeat(False)), strict=False)
    ]
