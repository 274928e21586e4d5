from support.lessons import course
from support.screens import tutor
from support.study import MINUTE
from tui_infer.study.placement import STRETCHES


async def test_practising_mistakes_and_then_what_falls_due(learner):
    learner.practice("pick").submit("a")
    async with tutor(learner) as screen:
        await screen.press("p")
        await screen.shows("My mistakes 1 shaky")
        await screen.press("enter")
        await screen.shows("My mistakes › Sums", "Which is even?")
        await screen.press("ctrl+n")
        await screen.shows("That is all for now", "1 skipped", "Nothing is due")
        learner.clock.now += 11 * MINUTE
        await screen.shows("The end of this round", "1 exercise is due", "review what is due")
        await screen.press("r")
        await screen.shows("Review › Sums", "Which is even?")


async def test_the_placement_opens_the_lesson_that_it_names(learner):
    learner.course = course()
    async with tutor(learner, "placement") as screen:
        await screen.shows(f"1 of {len(STRETCHES)}", "Two tries each")
        await screen.press("ctrl+n", "ctrl+n")
        await screen.shows("Where to start", "Confidence limits missed")
        await screen.press("n")
        await screen.shows("page 1 of")
    assert list(learner.progress.places) == ["likelihood"]


async def test_a_note_is_written_over_an_answer_and_found_again(learner):
    learner.progress.record("page", "sums", "add")
    async with tutor(learner, "lesson") as screen:
        await screen.shows("What is")
        await screen.press("7", "f7", *"[b]zebra?", "enter", *"two", "f7", "8")
        await screen.shows("Add (your note: F7)", "78")
        await screen.press("escape", "n", *"zeb")
        await screen.shows("1 match", "Sums, page 4: Add", "[b]zebra? two")
        await screen.press("escape", "slash", *"zebra")
        await screen.shows("note [b]zebra?")
        await screen.press("enter")
        await screen.shows("page 4 of 11")
