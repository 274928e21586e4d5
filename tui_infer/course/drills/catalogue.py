"""The models on offer, and the skills that each is drilled in. Listing them needs no numerics."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

from tui_infer.errors import unknown

EXAMPLES = (
    "theta y^(theta - 1); 0 < y < 1; theta > 0",
    "theta (1 - theta)^y; y = 0, 1, ...; 0 < theta < 1",
    "1/theta; 0 < y < theta; theta > 0",
)
FORM = f"Type a model as density; support; range, like this: {EXAMPLES[0]}"


class Skill(NamedTuple):
    title: str
    lesson: str  # that teaches it


# In the order in which a paper would ask them.
SKILLS = {
    "log-likelihood": Skill("The log likelihood", "likelihood"),
    "sufficient": Skill("A minimal sufficient statistic", "sufficiency"),
    "canonical": Skill("The canonical form", "exponential-families"),
    "score": Skill("The score", "score"),
    "mle": Skill("The maximum likelihood estimate", "score"),
    "information": Skill("The information", "information"),
    "other-scale": Skill("Information on another scale", "reparameterization"),
    "bound": Skill("The bound for a function of θ", "information"),
    "limit-law": Skill("The limit law of θ̂", "large-samples"),
    "delta-method": Skill("A limit law by the delta method", "limit-theorems"),
    "moments": Skill("A moment estimator", "estimating-equations"),
    "efficiency": Skill("The moment estimator's efficiency", "estimating-equations"),
    "unbiased": Skill("The best unbiased estimator", "unbiased-estimation"),
    "risk": Skill("A risk function", "decision-theory"),
    "best-test": Skill("The most powerful test", "best-tests"),
    "wald": Skill("The Wald statistic", "three-tests"),
    "score-test": Skill("The score statistic", "three-tests"),
    "likelihood-ratio": Skill("The likelihood ratio statistic", "three-tests"),
    "jeffreys": Skill("Jeffreys's prior", "priors"),
    "posterior": Skill("The conjugate posterior", "posterior"),
    "bayes-rule": Skill("The Bayes rule", "decision-theory"),
}


@dataclass(frozen=True)
class Entry:
    name: str
    model: str
    story: str
    skills: tuple[str, ...]
    integral: str = ""  # how E(u²) is found, where that takes a trick


@cache
def catalogue() -> dict[str, Entry]:
    import tomllib  # not for the first frame

    listed = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    return {
        name: Entry(
            name, each["model"], each["story"], _all_but(each.get("without", "").split()), each.get("integral", "")
        )
        for name, each in listed.items()
    }


def _all_but(skills: list[str]) -> tuple[str, ...]:
    return tuple(skill for skill in SKILLS if skill not in skills)


def pairs() -> list[tuple[str, str]]:
    """Every skill and model on offer."""
    return [(skill, entry.name) for skill in SKILLS for entry in catalogue().values() if skill in entry.skills]


def check_skill(skill: str) -> str:
    if skill not in SKILLS:
        raise unknown("skill", skill, SKILLS)
    return skill
