"""The noun, unit or rate after a number: "73 trials", "0.009 per hour", "0.9 mm³"."""

import re
from functools import lru_cache

from tui_infer.course.answers.wording import asked_for
from tui_infer.errors import UserError, quoted

_MEASURES = {
    "second": "s|sec|second", "minute": "min|minute", "hour": "h|hr|hour", "day": "d|day", "week": "wk|week",
    "month": "month", "year": "y|yr|year", "litre": "l|litre|liter", "ml": "ml|millilit(?:re|er)",
    "metre": "m|metre|meter", "km": "km|kilomet(?:re|er)", "cm": "cm|centimet(?:re|er)", "mm": "mm|millimet(?:re|er)",
    "foot": "ft|foot|feet", "mph": "mph", "kg": "kg|kilo(?:gram)?", "gram": "g|gram", "pound": "lb|pound", "ppm": "ppm",
    "degree": "deg|degree", "radian": "rad|radian", "celsius": "c|celsius|centigrade", "fahrenheit": "f|fahrenheit",
}  # fmt: skip
_PHRASES = [
    (r"°", " degree "),
    (r"\bdeg(ree)?s? +(?=(c|f|celsius|centigrade|fahrenheit)\b)", ""),
    (r"\bdegrees? of freedom|\bd\.? ?o?\.?f\b\.?", "df"),
    (r"\bstandard deviations?|\bs\.d\b\.?", "sd"),
    (r"^(-?fold|[x×]|(:|to) ?1)$", "times"),
    (r"\bsquared? (\w+)|(\w+) squared", r"\1\2^2"),
    (r"\bcubic (\w+)|(\w+) cubed", r"\1\2^3"),
]
_FACTOR = re.compile(r" *(?:(per |an? |/) *)?([a-z]+)(?:\^[({]?(-?\d)[)}]?|(⁻?[¹²³⁴-⁹]))?")
_POWERS = str.maketrans("⁻¹²³⁴⁵⁶⁷⁸⁹", "-123456789")
_ANY_COUNT = {("event", 1), ("more", 1), ("further", 1), ("each", 1), ("independent", 1)}
_IN_FULL = r"(?:second|minute|hour|day|week|month|year|litre|metre)s?|degrees?(?! of freedom)|feet|mph|kg|cm|mm|ppm"
_ASKED = re.compile(
    rf"[Hh]ow many (standard deviations|\w+)|\bin ((?:\w+ (?:per|an?) )?(?:{_IN_FULL}))\b|(per (?:{_IN_FULL}))"
)
_SHARED = re.compile(rf"\b(?:both|all|each) in ({_IN_FULL})\b(?! (?:per|an?|squared|cubed)\b)")
_USED = re.compile(rf"(?<![^\W\d])(?!second\b)(?:{_IN_FULL})\b")
_RATIO = re.compile(r"\b(ratio|factor|divided by)\b")
_NOT_IN_THE_DATAS_UNIT = re.compile(
    r"\b(probab|chance|p-value|coverage|variance|rate|statistic|information|log|hypothesis)"
)
_LONGEST = 50
Powers = frozenset[tuple[str, int]]


@lru_cache
def unit_of(prompt: str) -> str:
    """The unit that a prompt asks for, or else the only one that it uses, if the answer can be in that."""
    asked = asked_for(prompt)
    if found := _ASKED.search(asked):
        return next(filter(None, found.groups()))
    if _RATIO.search(asked) and not re.search(r"\b(log|probab|p-value)", asked):
        return "times"
    used = {unit.removesuffix("s"): unit for unit in _USED.findall(prompt.replace("°", " degrees"))}
    return "".join(used.values()) if len(used) == 1 and not _NOT_IN_THE_DATAS_UNIT.search(asked) else ""


def unit_of_all(prompt: str) -> str | None:
    """The unit that a prompt asks for in every blank, as by "both in hours"."""
    found = _SHARED.search(asked_for(prompt))
    return found[1] if found else None


def without_unit(text: str, unit: str) -> str:
    """`text` less a closing `unit`, however it is spelt. Another unit would need converting, so it is refused."""
    allowed = [powers for each in unit.split(" or ") if (powers := _powers(each))]
    ends = re.compile(r"(?<=[\d)\]%∞¼-¾⅐-⅞⁰¹²³⁴-⁹])(?![\d.])").finditer(text, max(len(text) - _LONGEST, 0))
    for end in (found.start() for found in ends):
        typed = _powers(text[end:])
        if typed and any(_measures(typed) == _measures(each) and typed <= each | _ANY_COUNT for each in allowed):
            return text[:end]
        if typed and _measures(typed):
            named = quoted(text[end:].strip())
            if any(map(_measures, allowed)):
                raise UserError(f"{named} is not the unit asked for, and none is converted. Here it is {unit}.")
            raise UserError(f"no unit is read here, and none is converted. Give just the number, without {named}.")
    return text


@lru_cache
def _powers(unit: str) -> Powers | None:
    """Each word in the singular, with its power: "failures an hour" is failure¹ hour⁻¹."""
    unit = unit.strip().lower().replace("−", "-")
    for pattern, plain in _PHRASES:
        unit = re.sub(pattern, plain, unit).strip()
    if _FACTOR.sub("", unit):
        return None
    powers, sign = set(), 1
    for per, word, power, raised in _FACTOR.findall(unit):
        sign = -1 if per else sign
        measure = next(
            (name for name, spelt in _MEASURES.items() if re.fullmatch(f"{spelt}|(?=...)(?:{spelt})s", word)), ""
        )
        powers.add(
            (measure or re.sub("(?<=ss)es$|(?<!s)s$", "", word), sign * int(power or raised.translate(_POWERS) or 1))
        )
    return frozenset(powers)


def _measures(powers: Powers) -> Powers:
    return frozenset(each for each in powers if each[0] in _MEASURES)
