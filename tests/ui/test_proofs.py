"""Proofs and folds on a screen of 80 by 24."""

from types import SimpleNamespace

import pytest

from support.lessons import course
from support.proofs import RIGHT, spelt, write_lesson
from support.screens import tutor
from support.study import DAY, Clock
from tui_infer.study.progress import Progress
from tui_infer.study.store import Store


@pytest.fixture
def prover(tmp_path):
    squares, progress = write_lesson(tmp_path), Progress(Store(tmp_path / "progress.sqlite"), Clock())
    proof = squares.lesson("squares").exercise("square").ask(0)
    return SimpleNamespace(course=squares, progress=progress, spell=lambda text: spelt(proof, text))


def keys(prover, text):
    return prover.spell(text).split()


def typed(prover):
    return prover.progress.history("squares", "square").round(0).text


@pytest.mark.parametrize("ascii", [False, True])
async def test_a_fold_is_closed_until_a_key_or_a_click_opens_it(prover, ascii):
    async with tutor(prover, "lesson", "squares", ascii=ascii) as screen:
        await screen.shows("Before.", "The algebra of [x]", "Between.", "f unfold")
        assert "Inside" not in screen.text
        await screen.press("f")
        await screen.shows("Inside the first.")
        await screen.click("Further")
        await screen.shows("Inside the second.")
        assert screen.text.isascii() == ascii
        await screen.press("f")
        await screen.until(lambda: "Inside" not in screen.text)
        await screen.press("enter")
        await screen.shows("Prove it")
        await screen.press("f8")
        assert "Why it matters" not in screen.text
        await screen.paste(prover.spell(RIGHT))
        await screen.press("enter", "f")
        await screen.shows("Inside the third.")


async def test_a_proof_by_keys(prover):
    async with tutor(prover, "lesson", "squares") as screen:
        await screen.press("ctrl+n")
        await screen.shows("0 of 4 steps")
        await screen.press(*keys(prover, "{sum} tab v enter {constant} {cross} {mean} {first} {spread} enter 0 enter"))
        await screen.shows("Y is constant. ✗ It has a variance.")
        await screen.press(*keys(prover, "delete {expand} < enter"))
        await screen.shows("comes later in your proof")
        await screen.press(">", "shift+down", ">", "enter")
        await screen.shows("Formula: Add m².")
        await screen.press("tab", *"+m^2")
        await screen.shows("So E(Y²) = v+m^2", "reads as v + m²")
        await screen.press("enter")
        await screen.shows("Right: that proves it.", "So E(Y²) = v + m².")
    assert typed(prover) == prover.spell("{cross} by {mean}: 0; {expand}; {first} by {spread}; {sum}: v+m^2")


async def test_a_proof_by_mouse_is_there_on_coming_back(prover):
    async with tutor(prover, "lesson", "squares") as screen:
        await screen.press("ctrl+n")
        for text in ("Y is constant", "remove", "The first term", "var(Y) = v", "Expand", "earlier", "So E(Y²)"):
            await screen.click(text)
        await screen.click("?")
        await screen.press("m", "ctrl+p", "ctrl+n")
        await screen.shows("3 of 4 steps", "So E(Y²) = m")
    assert typed(prover) == prover.spell("{expand}; {first} by {spread}; {sum}: m")


async def test_giving_up_and_then_writing_it_in_review(prover):
    async with tutor(prover, "lesson", "squares") as screen:
        await screen.press("ctrl+n", "ctrl+o")
        await screen.shows("Centre first.", "So E(Y²) = v + m².", "Squaring is not linear.")
    for _ in range(2):
        prover.progress.clock.now += 2000 * DAY
        async with tutor(prover, "review") as screen:
            await screen.shows("Find E(Y²)")
            if (question := screen.app.screen.sheet.practice.question).kind == "proof":
                await screen.paste(spelt(question, RIGHT))
                await screen.press("enter")
            else:
                await screen.press(*"Mine", "ctrl+o", *"abc")
                await screen.shows("Self-assessed: 3 of 3")
    rounds = prover.progress.history("squares", "square").graded
    assert [each.detail["stage"] for each in rounds] == ["pick", "pick", "complete"]


async def test_folds_under_a_figure_and_an_experiment(learner):
    path, fold = learner.folder / "sums.md", "\n@fold Why\nBecause of the {}.\n@end"
    text = path.read_text("utf-8").replace("Below the figure.", fold.format("figure"))
    path.write_text(text.replace("Now you know.", fold.format("slope")), "utf-8")
    learner.restart()
    async with tutor(learner, "lesson", "sums") as screen:
        await screen.press("ctrl+n")
        await screen.shows("Why (f)")
        await screen.press("f")
        await screen.shows("Because of the figure.")
        await screen.press("ctrl+n", "b")
        await screen.shows("The slope is 1", "Why (F8)")
        assert "Because" not in screen.text
        await screen.press("f8", "up")
        await screen.shows("The slope is 2", "Because of the slope.")


async def test_a_hint_comes_into_view_above_a_long_proof(prover):
    prover.course = course()
    async with tutor(prover, "lesson", "unbiased-estimation") as screen:
        await screen.press("ctrl+l", *"prove the test", "enter")
        await screen.shows("Steps to pick from")
        await screen.press("a", "b", "c", "ctrl+t")
        await screen.shows("Hint 1.")
