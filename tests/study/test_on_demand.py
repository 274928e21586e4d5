"""Practice that is asked for, the placement, and how a sitting ends."""

import pytest

from support.lessons import course
from support.study import DAY, MINUTE
from tui_infer.course.routes import ROUTES
from tui_infer.errors import UserError
from tui_infer.study.on_demand import on_demand
from tui_infer.study.placement import STRETCHES, Placement
from tui_infer.study.review import Review, schedule


def solve(practice):
    practice.submit(practice.question.model_answer())


def queue(learner, what):
    return [item.page.activity for item in on_demand(learner.progress, learner.course, what).queue]


def test_a_lesson_is_practised_whole_and_in_order(learner):
    assert queue(learner, "sums") == ["add", "first", "second", "pick", "blanks", "explain"]


@pytest.mark.parametrize("what", ["1", "Part 1", "part-1"])
def test_a_part_mixes_its_lessons_with_the_neediest_first(learner, what):
    solve(learner.practice("add"))
    learner.practice("blanks").submit("1; 1")
    assert queue(learner, what) == ["blanks", "times", "first", "second", "pick", "explain", "add"]


def test_mistakes_are_set_before_they_are_due_until_they_are_put_right(learner):
    solve(learner.practice("pick"))
    learner.practice("add").submit("1")
    assert queue(learner, "my mistakes") == ["add"]
    learner.clock.now += 1
    solve(on_demand(learner.progress, learner.course, "mistakes").practice())
    assert on_demand(learner.progress, learner.course, "mistakes").ending().text == "No exercise is shaky."
    assert learner.practice("add").round.text == "1"


@pytest.mark.parametrize(("what", "said"), [("sumz", "Did you mean 'sums'"), ("9", "no Part 9"), (" ", "say what")])
def test_what_cannot_be_practised_is_named(learner, what, said):
    with pytest.raises(UserError, match=said):
        queue(learner, what)


def test_a_review_says_that_is_all_only_if_nothing_is_due(learner):
    learner.practice("add").submit("1")
    learner.practice("times", "products").submit("1")
    learner.clock.now += DAY
    review = Review(learner.progress, learner.course)
    solve(review.practice())
    title, text, _, more_due = review.ending()
    assert (title, more_due) == ("The end of this round", True)
    assert text.startswith("Of 2 exercises: 1 right at once, 1 skipped.\n\n1 exercise is due.")
    review.go(1)
    review.practice().show_solution()
    assert review.ending()[:2] == (
        "That is all for now",
        "Of 2 exercises: 1 right at once, 1 missed.\n\nNothing is due. The next exercise comes back in 10 minutes.",
    )


def test_whatever_is_due_is_cleared_by_a_right_answer(learner):
    practice = learner.practice("pick")
    practice.submit("a")
    learner.clock.now += 8 * MINUTE
    practice.show_solution()
    learner.clock.now = schedule(learner.progress, learner.course)[0].time
    review = Review(learner.progress, learner.course)
    solve(review.practice())
    assert not review.ending().more_due


def sit(learner, results):
    """Each letter is a question: right, right after a slip, right after a hint, or skipped."""
    placement = Placement(learner.progress, course())
    for result in results:
        practice = placement.practice()
        if result == "s":
            practice.submit("987.6")
        if result == "h":
            practice.hint()
        if result != "-":
            solve(practice)
        placement.go(placement.index + 1)
    assert placement.at_end
    return placement.ending()


@pytest.mark.parametrize(
    ("results", "start"),
    [("--", "likelihood"), ("srh-", "sufficiency"), ("rrrr-r--", "score"), ("r" * 12 + "--", "convergence")],
)
def test_the_placement_starts_at_the_first_miss_and_stops_at_two_in_a_row(learner, results, start):
    assert sit(learner, results).lesson.id == start


def test_the_placement_keeps_to_the_route(learner):
    learner.progress.follow(ROUTES["firth"])
    assert sit(learner, "r" * 10).lesson.id == "pairs-derivation"


def test_the_placement_leaves_the_lessons_and_review_as_they_were(learner):
    sit(learner, "rh-")
    learner.restart()
    assert (schedule(learner.progress, course()), list(learner.progress.elsewhere(course()))) == ([], [])
    assert [event.outcome for event in learner.progress.store.read() if event.kind == "attempt"] == ["right"] * 2


def test_each_question_of_the_placement_is_taught_within_its_stretch():
    ids = list(course().by_id)
    places = [ids.index(id) for _, start, (lesson, _) in STRETCHES for id in (start, lesson)]
    assert places == sorted(places)
