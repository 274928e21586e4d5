from support.study import MINUTE
from tui_infer.course.drills import SKILLS
from tui_infer.course.loader import load_course
from tui_infer.study.drilling import Drilling
from tui_infer.study.drills import typed_models
from tui_infer.study.review import Review, due_now

OWN = "2 y/theta^2; 0 <= y <= theta; theta > 0"


def test_review_schedules_the_skill_and_brings_another_model_each_time(learner):
    Drilling(learner.progress, learner.course, "score", "poisson").practice().submit("12345")
    models = ["poisson"]
    for _ in range(3):
        learner.clock.now += 11 * MINUTE
        learner.restart()
        assert [due.item.key for due in due_now(learner.progress, learner.course)] == [("drill/", "score")]
        practice = Review(learner.progress, learner.course).practice()
        practice.submit("12345")
        models.append(practice.round.detail["model"])
    assert len(set(models)) == 4
    attempts = [event for event in learner.progress.store.read() if event.kind == "attempt"]
    assert [event.detail["model"] for event in attempts] == models
    assert "particles" in attempts[0].question


def test_every_skill_names_a_lesson_of_the_course():
    assert {each.lesson for each in SKILLS.values()} <= load_course().by_id.keys()


def test_a_skill_goes_on_without_end_or_early_repeats(learner):
    sitting = Drilling(learner.progress, learner.course, "information")
    for index in range(15):
        sitting.go(index)
        assert not sitting.at_end
    assert len({item.lesson.title for item in sitting.queue}) == 16


def test_half_done_work_and_a_typed_model_are_there_after_a_restart(learner):
    Drilling(learner.progress, learner.course, "mle", OWN).practice().draft("l = -2n log(theta)")
    Drilling(learner.progress, learner.course, "score", "borel").practice().draft("l = ")
    learner.restart()
    assert typed_models(learner.progress) == [OWN]
    assert Drilling(learner.progress, learner.course, "mle", OWN).practice().round.text == "l = -2n log(theta)"
    assert Drilling(learner.progress, learner.course, "score").practice().round.text == "l = "


def test_copying_a_solution_just_seen_does_not_make_the_skill_solid(learner):
    practice = Drilling(learner.progress, learner.course, "mle", "poisson").practice()
    practice.show_solution()
    practice.renew()
    practice.submit("ybar")
    assert learner.progress.history("drill/", "mle").strength == "shaky"
