import csv
import io
import json

import pytest

from tui_infer.cli import main


@pytest.fixture
def run(learner, monkeypatch, capsys):
    monkeypatch.setattr("tui_infer.study.store.default_path", lambda: learner.path)
    monkeypatch.chdir(learner.folder)

    def run(*arguments, typed=""):
        learner.progress.store.flush()
        monkeypatch.setattr("sys.stdin", io.StringIO(typed))
        with pytest.raises(SystemExit) as stopped:
            main(["--lessons", ".", *arguments])
        return stopped.value.code or 0, "".join(capsys.readouterr())

    return run


def test_progress_is_a_table(learner, run):
    learner.practice("pick").submit("b")
    assert "sums 1 of 11 1 0 5" in " ".join(run("progress")[1].split())


def test_an_export_has_the_written_answers_and_no_formulas(learner, run):
    learner.practice("explain").draft('=HYPERLINK("x")\nθ')
    learner.practice("add").submit("-1.234")
    assert run("progress", "--export", "out.csv")[0] == run("progress", "--export", "out.json")[0] == 0
    with open("out.csv", encoding="utf-8-sig", newline="") as file:
        assert [row["text"] for row in csv.DictReader(file) if row["text"]] == ['\'=HYPERLINK("x")\nθ', "'-1.234"]
    document = json.loads((learner.folder / "out.json").read_text("utf-8"))
    assert [each["text"] for each in document["events"] if each["text"]] == ['=HYPERLINK("x")\nθ', "-1.234"]
    assert document["lessons"]["sums"]["shaky"] == 1


def test_an_export_replaces_only_an_earlier_export(learner, run):
    learner.practice("pick").submit("b")
    (learner.folder / "mine.csv").write_text("x,y\n")
    (learner.folder / "link.json").symlink_to(learner.path)
    store = learner.path.read_bytes()
    names = ["out.csv", "out.csv", "out.json", "out.json", "mine.csv", "link.json", str(learner.path), "no/such.csv"]
    assert [run("progress", "--export", name)[0] for name in names] == [0, 0, 0, 0, 2, 2, 2, 2]
    assert ((learner.folder / "mine.csv").read_text(), learner.path.read_bytes()) == ("x,y\n", store)


@pytest.mark.parametrize(
    ("arguments", "typed", "left"),
    [(["sums"], "n\n", ["sums", "products"]), (["sums"], "y\n", ["products"]), ([], "y\n", [])],
)
def test_reset_asks_first(learner, run, arguments, typed, left):
    learner.practice("add")
    learner.practice("times", "products")
    run("progress", "--reset", *arguments, typed=typed)
    learner.restart()
    assert list(learner.progress.places) == left


def test_review_with_nothing_due_says_so(run):
    assert "Nothing to review yet" in run("review")[1]


def test_without_a_terminal_the_tutor_says_what_it_needs(run, monkeypatch):
    monkeypatch.setattr("os.isatty", lambda descriptor: False)
    status, said = run("learn")
    assert (status, "needs a terminal" in said) == (2, True)
