import pytest

from support.lessons import course
from support.screens import tutor


@pytest.fixture
def learner(learner):
    learner.course = course()
    return learner


FIRST_HITS = {
    "t test": "calculator normal-mean",
    "paired t-test": "calculator two-means",
    "ANOVA": "calculator regression",
    "Fisher's exact": "calculator two-by-two",
    "fishers exact tset": "calculator two-by-two",
    "logistic": "calculator glm",
    "logisitc regresion": "calculator glm",
    "chi square test": "calculator contingency",
    "mcnemar": "calculator matched-pairs",
    "2x2": "calculator two-by-two",
    "sufficency": "lesson Sufficiency",
    "reparameterization": "lesson Reparameterisation",
    "pivot": "term pivot",
    "slep": "data set sleep",
    "three on one": "page Three on one curve",
    "Cushny sleeping drugs": "page How much more sleep?",
    "theme": "command Switch between",
}


async def test_it_knows_the_names_that_people_use_and_forgives_slips(learner):
    async with tutor(learner) as screen:
        await screen.press("/")
        for query, first in FIRST_HITS.items():
            await screen.press("ctrl+u")
            await screen.paste(query)
            await screen.until(lambda first=first: " ".join(screen.rows[4].strip("│").split()).startswith(first), query)
        await screen.paste(" [b]\x1b[31mzzzz")
        await screen.shows("[b]?[31mzzzz", "No matches")


async def test_it_reaches_each_kind_of_thing_and_comes_back_to_what_was_typed(learner):
    learner.progress.record("page", "confidence", "your-first-limit")
    async with tutor(learner, "lesson") as screen:
        await screen.press(*"3+1", "f3", *"anova", "enter")
        await screen.shows("dist ~ speed")
        await screen.press("f3", *"pivot", "enter")
        await screen.shows("Glossary", "A function of the data")
        await screen.press("f3", *"sleep", "enter")
        await screen.shows("Data sets › sleep", "10 rows and 4 columns", "drug1")
        await screen.press("enter", *"normal-mean", "enter", "f3", *"three on one", "enter")
        await screen.shows("Three tests", "Three on one curve")
        await screen.press(*["escape"] * 5, "f3", *"next hint", "enter")
        await screen.shows("Hint 1.", "Answer 3+1")
