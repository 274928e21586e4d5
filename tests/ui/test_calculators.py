import os

import pytest

from support.screens import tutor
from tui_infer.calculators import calculator_purposes
from tui_infer.course.loader import load_course
from tui_infer.inputs.folder import confined_to


@pytest.fixture(autouse=True)
def in_own_folder(learner, monkeypatch):
    monkeypatch.chdir(learner.folder)


async def test_from_the_example_to_ones_own_numbers_and_back_again(learner):
    learner.course = load_course()
    async with tutor(learner) as screen:
        await screen.press("k", *"normal-mean", "enter")
        await screen.shows("0.7001 to 2.46", "$ tui-infer calc normal-mean --data sleep")
        await screen.press("ctrl+f")
        await screen.shows("mean μ ┤")
        await screen.press("ctrl+p")
        await screen.press("shift+tab")
        await screen.shows("10 rows and 4 columns")
        await screen.press("ctrl+r", "tab", *"1 2 6")
        await screen.shows("3 observations is 3", "--y '1 2 6'")
        await screen.press("escape", "enter")
        await screen.shows("y 1 2 6", "3 observations is 3")
        await screen.press("ctrl+l")
        await screen.shows(learner.course.lesson("confidence").title, "page 1 of")


async def test_a_pasted_column_and_a_pasted_table_are_taken_whole(learner):
    async with tutor(learner, "calculator", "normal-mean") as screen:
        await screen.press("ctrl+r", "tab")
        await screen.paste("1\r2\r3\r10\r")
        await screen.shows("4 pasted lines", "4 observations is 4")
        await screen.press("shift+tab")
        await screen.paste("name\theight\nann\t10\nbob\t20\n")
        await screen.shows("2 rows and 2 columns")
        await screen.press("tab", "down")
        await screen.shows("the data's columns: height", "2 observations is 15")


async def test_a_table_pasted_over_the_formula_becomes_the_data(learner):
    async with tutor(learner, "calculator", "regression") as screen:
        await screen.paste("x\ty\n1\t3\n2\t5\n3\t8\n")
        await screen.shows("data 4 pasted lines", "The data's columns: x, y", "predict level")
        assert "dist" not in screen.text
        await screen.press(*"y ~ x")
        await screen.shows("changes by 2.5 for each unit of x")


async def test_ones_own_samples_are_not_paired_because_the_example_was(learner):
    async with tutor(learner, "calculator", "two-means") as screen:
        await screen.press(*"1 2 6", "tab", *"3 4 8")
        await screen.shows("paired no ▼", "$ tui-infer calc two-means --first '1 2 6' --second '3 4 8'", "Welch")


async def test_the_examples_parameters_step_aside_for_another_family(learner):
    async with tutor(learner, "calculator", "distribution") as screen:
        await screen.press("up")
        await screen.shows("If X is normal(mean=0, sd=1)", "parameters x")
        await screen.press("down")
        await screen.shows("If X is t(df=9)")
        await screen.press("backspace")
        await screen.shows("family – ▼")


@pytest.mark.parametrize("name", calculator_purposes())
async def test_every_example_has_its_plots_axis_in_view(learner, name):
    async with tutor(learner, "calculator", name) as screen:
        await screen.press("ctrl+f")
        await screen.shows("└")


async def test_paths_are_completed_and_streams_are_refused(learner):
    (learner.folder / "mine.csv").write_text("gain\n1\n3\n")
    os.mkfifo("pipe")
    async with tutor(learner, "calculator", "normal-mean") as screen:
        await screen.press("shift+tab")
        for name in ("-", "pipe"):
            await screen.press("ctrl+u", *name)
            await screen.shows("cannot read a pipe")
            await screen.press("ctrl+u", *"min", "tab")
            await screen.shows("data mine.csv", "2 observations is 2")


async def test_a_grid_has_live_margins_and_takes_a_paste(learner):
    async with tutor(learner, "calculator", "two-by-two") as screen:
        await screen.press(*"1 2 3 4", "up")
        await screen.shows("1 2 3", "3 5 8", "total 4 7 11")
        await screen.press("pagedown")
        await screen.shows("--table '1 2; 3 5'")
        await screen.paste("10\t20\n30\t40\n")
        await screen.shows("total 40 60 100")
        await screen.press("backspace")
        await screen.shows("✗ table:")


async def test_copying_and_saving_never_overwrite_unasked(learner):
    kept = learner.folder / "normal-mean.txt"
    kept.write_text("mine")
    async with tutor(learner, "calculator", "normal-mean") as screen:
        await screen.shows("0.7001 to 2.46")
        await screen.press("ctrl+y")
        assert "0.7001 to 2.46" in screen.app.clipboard
        await screen.press("ctrl+o", "enter", "enter")
        await screen.shows("That file exists.")
        assert kept.read_text() == "mine"
        await screen.press("ctrl+o")
        assert "--data sleep --y gain" in kept.read_text("utf-8")
        await screen.press("x", "ctrl+y")
        await screen.shows("no finished result")


@pytest.mark.parametrize(
    ("keys", "text"),
    [
        ("left left x", "one txwo"),
        ("home delete end backspace", "ne tw"),
        ("ctrl+w", "one "),
        ("left ctrl+u x", "xo"),
        ("home right ctrl+k", "o"),
    ],
)
async def test_editing_a_line(learner, keys, text):
    async with tutor(learner, "calculator", "normal-mean") as screen:
        await screen.press(*"one two", *keys.split())
        assert screen.app.focused.text == text


async def test_a_pasted_table_may_have_an_equals_sign_in_its_header(learner):
    async with tutor(learner, "calculator", "regression") as screen:
        await screen.paste("sex (1=male)\ty\n1\t2\n0\t5\n1\t4\n0\t9\n")
        await screen.shows("data 5 pasted lines")


async def test_rare_fields_are_folded_until_they_are_opened_or_at_fault(learner):
    async with tutor(learner, "calculator", "normal-mean") as screen:
        await screen.shows("▶ more: where, prior-mean")
        assert "--prior-mean" not in screen.text
        await screen.press(*["tab"] * 4, "enter", "tab", "tab", "1")
        await screen.shows("✗ prior-var")
        await screen.press("shift+tab", "shift+tab", "enter")
        await screen.shows("▶ more")
        await screen.press("shift+tab", "up")
        await screen.shows("▼ more", "✗ prior-var")


async def test_the_data_tab_shows_the_table_as_read_and_reaches_its_last_row(learner):
    rows = "".join(f"{at},{'' if at == 2 else at % 7},{'ab'[at % 2]}\n" for at in range(1, 1235))
    (learner.folder / "long.csv").write_text(f"id,gain,arm\n{rows}")
    async with tutor(learner, "calculator", "normal-mean") as screen:
        await screen.press("f4", *"long", "enter", *"gain", "ctrl+n", "ctrl+n")
        await screen.shows("1,234 rows and 3 columns", "1 row was left out", "numbers numbers factor", "1 missing")
        await screen.press("shift+tab", "shift+tab", "end")
        await screen.shows("rows 1,201 to 1,234")
        await screen.press(*["pagedown"] * 5)
        await screen.shows("1,234 1234 2 a")


async def test_the_list_of_files_goes_into_folders_but_not_out_of_the_one_allowed(learner):
    (learner.folder / "class" / "week 1").mkdir(parents=True)
    (learner.folder / "class" / "week 1" / "[b]it's.csv").write_text("gain\n1\n3\n")
    (learner.folder / "class" / "out").symlink_to("..")
    with confined_to(learner.folder / "class"):
        async with tutor(learner, "calculator", "normal-mean") as screen:
            await screen.press("f4")
            await screen.shows("Files week 1/ Bundled data sets")
            await screen.press("enter")
            await screen.shows("[b]it's.csv")
            await screen.press("enter")
            await screen.shows("2 observations is 2")


async def test_an_experiment_keeps_its_values_and_goes_on_after_a_visit_to_a_calculator(learner):
    learner.progress.record("page", "sums", "a-long-job")
    async with tutor(learner, "lesson") as screen:
        await screen.press(*"150", "f3", *"t test", "enter")
        await screen.shows("0.7001 to 2.46")
        await screen.press("escape")
        await screen.shows("Step 150 of 150.")


async def test_what_is_known_so_far_shows_under_a_progress_bar(learner):
    async with tutor(learner, "calculator", "coverage") as screen:
        await screen.press("tab", "tab", *"1000", "tab", *"1000000")
        await screen.shows("samples of size 1,000", "working ━")
        await screen.press("ctrl+x", "ctrl+y")
        await screen.shows("Stopped at", "no finished result")


async def test_the_plots_tab_saves_a_picture(learner):
    async with tutor(learner, "calculator", "normal-mean") as screen:
        await screen.shows("0.7001 to 2.46")
        await screen.press("ctrl+o", *"a.jpg", "enter")
        await screen.shows("must end in one of .png")
        await screen.press("escape", "ctrl+f", "ctrl+o", "enter")
        await screen.shows("Saved to")
        assert (learner.folder / "normal-mean.png").read_bytes().startswith(b"\x89PNG")
