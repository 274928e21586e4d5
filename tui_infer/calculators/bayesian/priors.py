"""Typed priors, as `mean ~ normal(0, 10); sd ~ gamma(shape=2, rate=1)`, `flat` or `jeffreys`."""

import re
from collections.abc import Sequence

from tui_infer.calculators.wording import given
from tui_infer.core.distributions import FAMILIES, Distribution
from tui_infer.core.posterior import Choice
from tui_infer.errors import UserError, laid_at, quoted, unknown
from tui_infer.inputs.numerals import read_number

_LONGEST = 2000  # characters: room for a prior on each of the most parameters allowed
_BETWEEN = re.compile(r"[;\n]|,(?![^()]*\))")  # a comma inside brackets is between arguments
_STATEMENT = re.compile(r"(?:(?P<name>[^~]*?)\s*~\s*)?(?P<family>[\w-]+)\s*(?:\((?P<arguments>[^()]*)\))?")
_RULES: dict[str, Choice] = {"flat": "flat", "jeffreys": "jeffreys"}


def read_priors(text: str, names: Sequence[str]) -> dict[str, Choice]:
    """A prior for each of the free parameters. The name may be left out if there is one, or a rule is for all."""
    if len(text) > _LONGEST:
        raise UserError(f"this has {len(text):,} characters, but may have at most {_LONGEST}.", "prior")
    statements = [each.strip() for each in _BETWEEN.split(text) if each.strip()]
    with laid_at("prior", always=True):
        return _assigned(statements, names)


def written(choice: Choice) -> str:
    """A prior as it could be typed, with its parameters named."""
    if isinstance(choice, str):
        return choice
    return f"{choice.name}({', '.join(f'{name}={given(getattr(choice, name))}' for name in choice.parameters)})"


def _assigned(statements: list[str], names: Sequence[str]) -> dict[str, Choice]:
    priors: dict[str, Choice] = {}
    example = "; ".join(f"{name} ~ {law}" for name, law in zip(names, ("gamma(2, 0.5)", "flat"), strict=False))
    sharing: list[str] = []  # as a and b do in "a, b, c ~ flat"
    for statement in statements:
        if statement in names and any("~" in each for each in statements[statements.index(statement) :]):
            sharing.append(statement)
            continue
        match = _STATEMENT.fullmatch(statement)
        if not match:
            raise UserError(f"{quoted(statement)} is not of the form name ~ family(…). Write, for example, {example}.")
        choice, name = _choice(match["family"], match["arguments"] or ""), match["name"]
        if not name and len(names) > 1 and (len(statements) > 1 or isinstance(choice, Distribution)):
            raise UserError(f"say which parameter {quoted(statement)} is for, as in {example}.")
        for each in [*sharing, name] if name else names:
            if each not in names:
                raise unknown("free parameter", each, names)
            if each in priors:
                raise UserError(f"{quoted(each)} has two priors. Give it one.")
            priors[each] = choice
        sharing = []
    if missing := [name for name in names if name not in priors]:
        raise UserError(f"{quoted(missing[0])} has no prior. Add one, as in {example}; or give its value in fix.")
    return {name: priors[name] for name in names}


def _choice(word: str, arguments: str) -> Choice:
    family = word.casefold()
    if family in _RULES:
        if arguments.strip():
            raise UserError(
                f"{family} takes no numbers, but has {quoted(arguments)}. For a range, write uniform(0, 10)."
            )
        return _RULES[family]
    if family not in FAMILIES:
        raise unknown("prior", word, [*_RULES, *(name for name, each in FAMILIES.items() if not each.discrete)])
    return FAMILIES[family].checked(_values(family, arguments))


def _values(family: str, arguments: str) -> dict[str, float]:
    """Those without names fill the places that the named ones leave, in order."""
    parts = [part.rpartition("=") for part in arguments.split(",")] if arguments.strip() else []
    named = [name.strip() for name, equals, _ in parts if equals]
    parameters = FAMILIES[family].parameters
    if len(parts) > len(parameters) or len(set(named)) < len(named):
        wanted = f"{family}({', '.join(parameters)})"
        raise UserError(
            f"{quoted(arguments)} does not fit {wanted}. Give each value once, with . as the decimal point."
        )
    places = (name for name in parameters if name not in named)
    return {name.strip() if equals else next(places): read_number(text) for name, equals, text in parts}
