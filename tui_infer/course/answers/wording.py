"""The words that people put round an answer, and what the question's own words ask for."""

import re
from collections.abc import Callable, Collection
from functools import lru_cache

from tui_infer.course.answers.brackets import split_outside_brackets
from tui_infer.errors import UserError, quoted
from tui_infer.expressions import GREEK, is_built_in, rewrite, spelt_out

INEQUALITY = "[<>≤≥]"
RELATION = "[=→<>≤≥]"
ROUGHLY = r"about|approximately|approx\.?|roughly|around|exactly|asymptotically"
THEREFORE = r"=>|⟹|∴|\b(?:so|hence|thus|therefore|then)\b"
_A_CONSTANT = re.compile(
    r"(\+ *(?P<name>[cCkK]|h(?=\())(\([xy]\))?"
    r"|\+ *((an? )?const(ant)?s?|…|\.\.\.?|terms? (free of|not involving|without) \w+)"
    r"|,? \(?(up to|plus|apart from|ignoring) (an? )?(additive )?constants?\)?)\.?(?= *([=,;]|for\b|$))"
)
_FIGURES = (
    r"(correct )?(to )?(\d+|two|three|four) ?(s\.? ?f|d\.? ?p|sig(nificant|\.)? ?fig(ure)?s?|decimal( place)?s)\.?"
)
_LARGE = r"(for|in|as|when|with) (large (samples|[nm])|[nm] (is )?large|the limit|[nm] ?→ ?(∞|inf(inity|ty)?))"
_FREE_OF = r"(is )?(free|independent) of|(does not depend|not depending) on|regardless of"
_IS = r"(\b(is|(?-i:are)|was|(must|should|would|will) be)|(?<=\bit)['’]s)"
_REWRITTEN = [
    (r"^\[1\] +|^(so|hence|thus|therefore|then|∴)\b,? *|,? respectively", ""),  # [1] is how R begins a result
    (rf"(,| \() ?(which )?({_FREE_OF}) \w+\)?$", ""),
    (r"(?<=[\d%]) of them$|(?<= times) as (large|big|great|likely)$|,? on \d+ (d\.?f\b\.?|degrees? of freedom)", ""),
    (r"-+>|[⟶↓↑↘↗]|\b((tends?|converges?|goes|falls)( in probability)? to(wards)?|approaches)\b", "→"),
    (r"(→ ?0)(\^?\+|⁺)(?=$|[,;)]| [a-z]{2})", r"\1"),
    (r"=>|⟹|∴|\b(i\.? ?e\b\.?|(that|which) is|which gives|giving|(and )?(so|hence|thus|therefore))(?![\w]),?", "⇒"),
    (r"<=|=<", "≤"),
    (r">=", "≥"),
    (r"(?<![\d)])!=|=/=|<>", "≠"),
    (r"(,? (provided|for|if|where)|,) \w+ ?≠ ?0$", ""),  # it only rules out dividing by zero
    (r"\bplus[- ](or[- ])?minus\b", "±"),
    (r"<- |:=|==|[≈≃≅≡∝~]=?|(?<!\d):|:(?!\d)", "="),
    (rf"(?<=\S)(, *| +\(?)({ROUGHLY}|{_FIGURES}|{_LARGE})\)?(?=$|[,;] | ?=)|^{_LARGE},? ", ""),
    (r"(?<=[\d)]) ?(per ?cent(age points?)?|pct)\b", "%"),
    (rf"{_IS}( equal to| given by| at(?! least| most))?\b|\bequals\b", "="),
]
_COMPARISONS = {
    "≥": r"at least|no (less|smaller|fewer|lower) than|(greater|more) than or equal to|down to|as low as",
    "≤": r"at most|no (more|greater|larger|higher) than|less than or equal to|up to(?= [-−\d])",
    ">": r"(greater|more|larger|bigger|higher) than|above|beyond|(must )?exceeds?",
    "<": r"(less|smaller|lower|fewer) than|below",
}
_HARMLESS = """the it its i we you he she they my get got give gives need needs take takes use choose should must
after by at of just only simply answer result value estimate estimated mle mean variance var sd se standard error
deviation probability chance p-value coverage upper lower limit bound interval ci set confidence credible posterior
information score statistic slope rate odds ratio factor bias efficiency rises df bayes half-width minimum maximum"""
_LEAD = re.compile(
    rf"(({'|'.join(_HARMLESS.split())}|{ROUGHLY}|an?(?= [a-z]{{3}})|\d+(\.\d+)?%(?= [a-z])) ){{1,8}}(?=\S)",
    re.IGNORECASE,
)
_DENIAL = (
    r"\b(not|never|neither|nothing|wrong|false that|either|(?-i:or)|maybe|perhaps|half(?![-\w])|twice|double|minus|"
    r"negative|reciprocal|square( root)? of)\b|n['’]t\b|[,;<>≤≥±]|\d (to|and) |!$"
)
_SPREAD = r"\b(s\.?[de]|standard (deviation|error))\b"
_VARIANCE = r"\bvar(iances?)?\b"
_RIVALS = [(_VARIANCE, _SPREAD), (_VARIANCE, r"\bprecision\b"), (r"\bupper\b", r"\blower\b")]
_NAME = re.compile(r"(log ?(?=\w+\())?([^\W\d]\w*)['′*]?(\^2)?(\([^-+*/^]*\))?")
_ASKS = re.compile(r"\b([Gg]ive|[Ff]ind|Derive|Estimate|Solve|Write|Approximate|[Ww]hat|Which|[Hh]ow)\b.*", re.DOTALL)


@lru_cache(maxsize=16)  # each other reading starts from the same text
def in_symbols(text: str) -> str:
    """`text` with one sign for each relation, however it was put, and without remarks such as "to 3 s.f."."""
    text = " ".join(text.split())
    text = rewrite(text, _REWRITTEN, re.IGNORECASE)
    subject, equals, rest = text.rpartition("=")  # "the chance of at least one" compares nothing
    rest = equals + rest
    for sign, words in _COMPARISONS.items():
        rest = re.sub(rf"(= *)?(\b({words})\b|{sign})", sign, rest, flags=re.IGNORECASE)
    if "≠" in text:
        raise UserError("say what the answer is, and not what it is not.")
    return re.sub(r"(?<!\.)\.$", "", subject + rest).strip()


def lead_in(text: str) -> str:
    """The words at the start that leave a value as it is, such as "we need about"."""
    found = _LEAD.match(text)
    return found[0] if found else ""


def is_prose(word: str) -> bool:
    return word.isalpha() and word.isascii() and len(word) > 1 and word not in GREEK and not is_built_in(word)


def parted_at_lead(claim: str, is_word: Callable[[str], bool]) -> tuple[list[str], list[str]]:
    """The words that bring a claim in, as in "Differentiating gives U = …", and the rest."""
    words = claim.split(" ")
    count = next((at for at, word in enumerate(words) if not is_word(word)), len(words))
    return words[:count], words[count:]


def without_constant(text: str, taken: Collection[str]) -> str:
    """Less an ending such as "+ const" or "+ c(y)", unless its letter is `taken` for something else."""
    return _A_CONSTANT.sub(lambda found: found[0] if found["name"] in taken else "", text)


def two_readings(one: object, other: object) -> str:
    return f"That can be read as {one}, or as {other}. Type it so that it has one reading."


def is_name(text: str) -> bool:
    """Whether this names a quantity, as l(θ) and σ̂² do, and is not a function's value, as log(3) is."""
    found = _NAME.fullmatch(spelt_out(text.replace("²", "^2")))
    return bool(found and not (found[4] and is_built_in(found[2]) and not (found[2].islower() and found[2] in GREEK)))


@lru_cache
def asked_for(prompt: str) -> str:
    """The part of a prompt from where it begins to ask."""
    found = _ASKS.search(prompt)
    return found[0] if found else prompt


def check_subject(subject: str, prompt: str) -> None:
    """Refuse a name for the answer that denies it, holds another answer, or is that of a different quantity."""
    has_number = re.match(r"[(\[]? ?[-+−]?[\d.]+( ?[,;]| [a-zA-Z ]+$(?<![Ll][Rr]))", subject)
    if has_number or not re.search(r"[^\W\d]", subject) or len(split_outside_brackets(_DENIAL, subject)) > 1:
        raise UserError(f"{quoted(subject)} is neither a value nor a name for the answer. Give one answer, plainly.")
    if _is_transformed(_spelt(subject), _spelt(prompt)) or any(_is_rival(pair, subject, prompt) for pair in _RIVALS):
        raise UserError(f"{quoted(subject)} is not what the question asks for.")


def _is_transformed(subject: str, prompt: str) -> bool:
    """Whether it is a logarithm where none is in question, or is 2h or h² where the question says "Give h"."""
    if re.match(r"(log|ln)\b", subject) and _ASKS.search(prompt) and "log" not in prompt:
        return True
    wanted = re.search(r"\b(?:Give|Find|Solve for) (\w+)[.,]|^(\w+)$", prompt)
    name = wanted and (wanted[1] or wanted[2])
    return bool(name and re.fullmatch(rf"(-|[\d.]+ ?[*/]? ?|sqrt ?|√|log ?)\(?{name}\)?|{name}(\^\d|2|/\d+)", subject))


def _is_rival(pair: tuple[str, str], subject: str, prompt: str) -> bool:
    """Whether it names one of the pair, and the question only the other."""
    named, asked, mentioned = (
        {each for each in pair if re.search(each, text, re.IGNORECASE)} for text in (subject, asked_for(prompt), prompt)
    )
    return len(named) == 1 and named.isdisjoint(asked or mentioned or named)


def is_given(condition: str, prompt: str) -> bool:
    """Whether the prompt says this too, apart from spaces and spelling."""
    letters = map(re.escape, _spelt(condition).removeprefix("the ").replace(" ", ""))
    pattern = rf"(?<![\w.]){' *'.join(letters)}(?![\w/^]|\.\d)"
    return bool(re.search(r"[^\W\d]|%", condition) and re.search(pattern, _spelt(prompt)))


def _spelt(text: str) -> str:
    return spelt_out(text).replace("−", "-").replace("_", "").replace("∞", "inf")
