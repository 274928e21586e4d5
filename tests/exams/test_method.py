"""Working and proofs in an exam, the marks for method, and the parts that come back in review."""

import re
from types import SimpleNamespace

import pytest

from support.commands import run
from support.exams import bank, with_exams
from support.lessons import course
from support.screens import tutor
from support.study import MINUTE, Learner
from tui_infer.course.exams.marking import caution, marked, unreadable
from tui_infer.study.exams.sitting import sit
from tui_infer.study.on_demand import mistakes, on_demand
from tui_infer.study.review import due_now


def result_of(name, text, **others):
    id, name = name.split("/")
    return next(each for each in marked(bank().file(id).pose(0), {name: text, **others}) if each.item.name == name)


@pytest.mark.parametrize(
    ("name", "lines", "marks"),
    [
        ("floods/b", "E(1/Y) = 1/((k-1)s) | theta0 = (k-1)s", 3),
        ("floods/b", "E(1/Y) = 1/((k-1)s)", 1),
        ("floods/b", "E[Y^-1] = 1/(ks - s) | theta0 = ks", 1),
        ("floods/b", "E(1/Y) = 1/(ks) | ks", 0),
        ("floods/b", "E(1/Y) = 1/(ks) | E(1/Y) = 1/((k-1)s) | ks", 0),  # after the slip
        ("floods/b", "E(1/Y) = 1/(ks) | (k-1)s", 3),
        ("floods/b", "k = k | s + s = 2s | (k+1)^2 = k^2 + 2k + 1 | E(Y) = ks | k", 0),
        ("floods/b", "(k-1)s | = ks - 1", 1),
        ("floods/b", "(k-1)s | ks | k/s", 1),
        ("floods/b", "limit = ks", 0),
        ("floods/b", "(k-1)s | E(1/Y) = 1/((k-1)s)", 3),  # a check
        ("floods/b", "E(1/Y) = 1/((k-1)s) | (k-1", "?"),
        ("floods/score", "l = n log(theta) - theta sum(1/y_i) - 2 sum(log(y_i)) | U = n/theta + sum(1/y_i)", 1),
        ("floods/score", "l = n/theta - sum(1/y_i)", "?"),  # the score, under another's name
        ("noisy-dose/d", "A = s + beta^2 t | B = s + t beta^2 | A = A | 1/v", 1),
        ("noisy-dose/d", "A = s + beta^2 t | J = (v + t) A + beta^2 t^2 | J/v", 2),
        ("noisy-dose/d", "A = s + beta^2 t | J = (v + t) A + beta^2 t^2 | J/v^2", 5),
        ("noisy-dose/a", "E(XY) = beta v | E(X^2) = v + t | beta", 1),  # no more than half
        ("strongest-gust/estimator", "E(log S) = digamma(n) - mu | T = log(S) - digamma(n)", 1),
        ("smallest-crater/variance", "E(M^2) = n theta^2/(n-1) | theta^2/n", 1),
        ("aphids/c", "V = c^2 n theta (1+theta) | B = (nc-1)^2 theta^2 | V + B", 2),
    ],
)
def test_marks_for_working(name, lines, marks):
    result = result_of(name, lines.replace(" | ", "\n"))
    assert ("?" if result.pending else result.earned) == marks


def test_an_answer_that_follows_from_an_earlier_part_has_all_its_marks_after_working():
    working = "U = n/theta - sum(y_i)\nn/theta = sum(y_i)\ntheta_hat = n/sum(y_i)"
    assert result_of("floods/MLE", working, score="l = n log(theta) - theta sum(y)\nU = n/theta - sum(y)").earned == 2
    assert result_of("floods/MLE", working).earned == 0


def test_nothing_that_is_said_before_handing_in_tells_right_from_wrong():
    item = result_of("floods/b", "").item
    for right, wrong in [("(k-1)s", "ks"), ("E(1/Y) = 1/((k-1)s)", "E(1/Y) = 1/(ks)"), ("1/(ks - s)", "1/k")]:
        assert (unreadable(item, right), caution(item, right)) == (unreadable(item, wrong), caution(item, wrong))


@pytest.mark.parametrize("file", list(bank()), ids=lambda file: file.id)
def test_each_key_step_earns_a_mark_and_is_not_the_answer(file):
    for item in file.pose(0).items:
        for name, value in getattr(item.question, "known", {}).items():
            result = result_of(f"{file.id}/{item.name}", f"W = {value}\n12345")
            assert (name in result.key_steps, result.earned) == (True, min(item.worth // 2, 1)), name
            assert result_of(f"{file.id}/{item.name}", value).earned < item.worth, name


def sat(learner, **answers):
    sitting = sit(learner.progress, learner.course, "halves")
    sitting.go(0)
    a = sitting.places[0].part.question.answer
    for place in sitting.places:
        for item in place.items:
            sitting.write(place, item, answers.get(item.name, "").format(a=a))
    sitting.hand_in()
    return sitting


def shaky(learner):
    return sorted(item.page.activity for item in mistakes(learner.progress, learner.course))


def test_a_part_that_lost_marks_comes_back_until_it_is_got_right(tmp_path):
    learner = with_exams(Learner(tmp_path))
    sat(learner)
    assert shaky(learner) == []  # the problem was not attempted
    sitting = sat(learner, a="{a}", double="2*{a}", third="0.5", d="Because.")
    assert shaky(learner) == ["b", "c"]
    sitting.assess(sitting.places[3], [True, False])
    assert shaky(learner) == ["b", "c", "d"]
    sitting.assess(sitting.places[3], [True, True])
    assert shaky(with_exams(learner)) == ["b", "c"]
    assert due_now(learner.progress, learner.course) == []
    learner.clock.now += 11 * MINUTE
    assert len(due_now(learner.progress, learner.course)) == 2

    review = on_demand(learner.progress, learner.course, "mistakes")
    review.go([item.page.activity for item in review.queue].index("b"))
    practice = review.practice()
    assert re.search("A stem to read.*@fold.*Copy.*Just copy it", practice.page.text, re.DOTALL)
    practice.submit(practice.question.model_answer())
    assert shaky(learner) == ["c"]
    learner.clock.now += MINUTE
    sat(learner, a="{a}", double="2*{a}", third="1/3", c="a c", d="So.")
    assert shaky(learner) == []
    assert sit(learner.progress, learner.course, seed=sitting.paper.seed).paper.score == "9 of 13"


@pytest.fixture
def candidate(tmp_path):
    return SimpleNamespace(progress=Learner(tmp_path).progress, course=course())


async def test_working_and_a_proof_on_the_screens(candidate):
    sitting = sit(candidate.progress, candidate.course, "noisy-dose")
    sitting.go(0)
    first = sitting.places[1].part.question.model_picks[0]
    async with tutor(candidate, "exam", "noisy-dose") as screen:
        await screen.press("enter", *"E(XY) = beta v", "enter", *"bet")
    async with tutor(candidate, "exam", "noisy-dose") as screen:
        await screen.press("enter", "a", "enter")
        await screen.shows("1. E(XY) = beta v", "2. beta", "Line 3")
        assert not re.search("v +true|wrong|✓|✗", screen.text)
        await screen.press("enter", first.letter)
        await screen.shows("1 of 4 steps", "[b] begun")
        await screen.paste(sitting.places[1].part.question.model_answer())
        await screen.shows("4 of 4 steps", "[b] done")
        assert not re.search("Right|✓", screen.text)
        await screen.press("enter")
        await screen.shows("[c] blank")
        await screen.press("ctrl+o", "y")
        await screen.shows("7 of 20 marks", "1 mark is for method", "4 parts have gone to review")
        await screen.press("ctrl+n")
        await screen.shows("1 mark for method: E(XY).")
        await screen.press("ctrl+n")
        await screen.shows("6 of 6", f"✓ {first.letter})")
    async with tutor(candidate, "practice", "mistakes") as screen:
        await screen.shows("The exam problem noisy-dose", "A true dose D")


def test_working_and_a_proof_line_by_line(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    monkeypatch.setattr("tui_infer.study.exams.papers.random.sample", lambda among, count: among[:count])
    first, *rest = bank().file("noisy-dose").pose(10**6).part("b").question.model_picks

    def talk(*lines, command=("exam", "noisy-dose")):
        said = run("--plain", *command, typed="".join(f"{line}\n" for line in lines))
        assert (said.status, said.err) == (0, "")
        return " ".join(said.out.split())

    said = talk("", "E(XY) = v", "beta (", "beta", "line 1 E(XY) = beta v", "", str(first))
    assert re.search("Type line 2.*Cannot be read.*Type line 3.*1. E.XY. = beta v 2. beta.*You have 1 of 4", said)
    assert not re.search("Right|Wrong|slip in", said)
    said = talk("", *map(str, rest), "finish", "yes", "")
    assert re.search("with 1 of 4 steps.*You have 4 of 4.*7 of 20 marks.*1 mark for method", said)
    assert re.search("My mistakes 1 of 4.*A true dose D", talk(command=("practice", "mistakes")))


def test_a_proof_is_not_done_until_it_has_as_many_steps_as_it_should():
    item = result_of("molecular-speeds/b", "").item
    steps = item.question.model_answer().split("; ")
    assert [caution(item, "; ".join(steps[:count])) for count in (3, 5)] == ["Still to pick: 2 steps.", ""]
