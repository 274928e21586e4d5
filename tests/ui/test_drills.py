from support.screens import tutor


async def test_a_model_is_typed_mended_and_drilled_line_by_line(learner):
    async with tutor(learner) as screen:
        await screen.press("d", "down", "enter")
        await screen.shows("Your own model")
        await screen.paste("exp(-theta y); y > 0; theta > 0")
        await screen.press("enter")
        await screen.shows("not a density")
        await screen.press("home", *"theta ", "enter")
        await screen.shows("All 21 in turn")
        await screen.press(*"mle", "enter")
        await screen.shows("Drill › your model", "Find the maximum likelihood estimate")
        await screen.paste("U = n/theta - sum(y)\n1/ybar")
        await screen.press("enter")
        await screen.shows("Right.")
    assert learner.progress.history("drill/", "mle").strength == "solid"


async def test_the_palette_opens_a_skill_that_goes_on_without_end(learner):
    async with tutor(learner) as screen:
        await screen.press("slash", *"drill jeffreys")
        await screen.shows("on model after model")
        await screen.press("enter")
        await screen.shows("Jeffreys's prior", "number 1")
        await screen.press("ctrl+n", "ctrl+n")
        await screen.shows("number 3")
        await screen.shows("PgUp goes back to the one that you skipped")
        await screen.press("pageup")
        await screen.shows("number 2")
