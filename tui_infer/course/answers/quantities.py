"""The names that working gives to quantities, such as l′(θ) and var(Ȳ), and which of them mean the answer."""

import re
from collections.abc import Iterator

from tui_infer.course.answers.brackets import split_outside_brackets
from tui_infer.course.answers.wording import INEQUALITY, in_symbols, is_name, is_prose, parted_at_lead
from tui_infer.expressions import GREEK, rewrite, spelt_out

LETTER = rf"(?:{'|'.join(sorted(GREEK, key=len, reverse=True))}|[A-Za-z])"
SCORES = ("U", "u", "score", "l'")
_SPELLINGS = [
    (r"[\s_*^]|^the ", ""),
    (r"[\[{]", "("),
    (r"[\]}]", ")"),
    ('″|"', "''"),
    ("[′’]", "'"),
    ("−", "-"),
    ("∂|partial", "d"),
    (r"^\(\(d(.+)\)/\(d(.+)\)\)$", r"d\1/d\2"),  # as LaTeX's fractions come
    (r"^(ell|log\(L\)|logL|lnL|loglik(elihood)?)(?![a-z])", "l"),
    (r"^(Var|V(?=\()|[Vv]ariance)", "var"),
    (r"^(Pr|P|[Pp]rob(ability)?)(?=\(|$)", "pr"),
    (r"^I(?=\(|$)", "i"),
    (r"^([lLUuj]\(\w+)[;|]y\)$", r"\1)"),
]
_MOMENT = re.compile(r"(E|var|cov|pr)\(")  # whose brackets are part of what is named
_LABEL = re.compile(r"-?(d2?\w+(\(\w+\))?/d\w+|\w'+(\(\w+\))?)|(E|var|cov|pr|[fFlLUuij])\(([^()]|\([^()]*\))*\)")
_JOINT = r"⇒|;|:|,(?!\d)|\b(?:and|where|with|for|if|when|as|since|at|gives|yields|implies)\s(?=[^=]*[=→<>≤≥])"
_REQUEST = re.compile(r"\b(?:[Gg]ive|[Ff]ind|Derive|What is|[Ss]olve for) .*?(?:[.?](?= |$)|$)")
_ADJECTIVES = r"(?:(?:exact|asymptotic|large-sample|conditional|profile|posterior|prior|marginal|expected|moment) )*"
_THE = rf"(?:[Gg]ive|[Ff]ind|Derive|What is) (?:the|its) {_ADJECTIVES}"
_SYMBOL = r"((?:[A-Za-zΑ-ω][̂̃′₀-₉]*(?:_\w+)?|var|cov|pr)(?:\([^()]*\))?)(?=[.,?]| (?:for|in|when|that|of|from|as)\b)"
_NAMED = re.compile(
    rf"(?:{_THE}(?:(?!(?:of|for|about|at|in|that|to|on)\b)[A-Za-z]{{2,}} ){{0,3}}|[Gg]ive |[Ff]ind ){_SYMBOL}"
)
_ESTIMATED = re.compile(rf"(?:{_THE}(?:MLE|estimate|estimator) of|[Ss]olve for) {_SYMBOL}")
_VARIANCE = re.compile(rf"{_THE}variance of (?:the MLE )?{_SYMBOL}")
_USUAL = {  # what is asked for, and its usual names
    "log likelihood": ["l"],
    "score(?! statistic| equation)": ["U", "u", "score"],
    "information": ["i", "information"],
    "observed information": ["j"],
    "variance": ["var"],
    "standard (deviation|error)": ["sd", "se"],
    "(probability|chance)": ["pr"],
    "MLE": ["MLE", "mle"],
    **{noun: [noun] for noun in ("mean", "bias", "limit", "density", "deviance", "coverage", "estimate")},
}


def key(name: str) -> str:
    """One spelling of a name."""
    name = spelt_out(name.strip())
    return rewrite(name, _SPELLINGS)


def is_label(side: str) -> bool:
    """Whether it names a quantity, in symbols or in words, and is not arithmetic."""
    words = side.split()
    if words and is_prose(words[0]) and not re.search(r"[+*/^]| [-−] ", side) and not side[0].isdigit():
        return len(words[0]) > 2 or words[0] in ("sd", "se", "pr")
    return is_name(side) or bool(_LABEL.fullmatch(key(side)))


def parted(name: str) -> tuple[str, str]:
    """The key of a function such as l(θ), as l and its one argument. Any other key has none."""
    found = re.fullmatch(rf"(.+?)\(({LETTER})\)(/d.+)?", name)
    return (found[1] + (found[3] or ""), found[2]) if found and not _MOMENT.match(name) else (name, "")


def derivatives(name: str, parameter: str) -> Iterator[tuple[str, int, int]]:
    """The keys of a function's derivatives, each with its order and its sign."""
    first, second = [f"{name}'", f"d{name}/d{parameter}"], [f"{name}''", f"d2{name}/d{parameter}2"]
    if name == "l":
        first += [*SCORES]
        second += ["U'", "u'", f"dU/d{parameter}", f"du/d{parameter}"]
        yield "j", 2, -1
    elif name in SCORES:
        first += ["l''", f"d2l/d{parameter}2"]
        yield "j", 1, -1
    yield from ((each, 1, 1) for each in first)
    yield from ((sign + each, 2, -1 if sign else 1) for each in second for sign in ("", "-"))


def names_asked_for(prompt: str) -> set[str]:
    """The keys that can only mean the answer, going by the question's last request: "Give the log likelihood l(θ)".

    A name taken in error would have true working called wrong, so only the plainest requests are understood.
    """
    request = ["", *_REQUEST.findall(" ".join(prompt.split()))][-1]
    names = {"answer", "Answer", "ans"}
    names |= {name for asked, usual in _USUAL.items() if re.match(rf"{_THE}{asked}\b", request) for name in usual}
    if found := _NAMED.match(request):
        names |= {key(found[1]), parted(key(found[1]))[0]}
    if found := _ESTIMATED.match(request):
        names |= {key(found[1]) + mark for mark in ("hat", "tilde")}
    if found := _VARIANCE.match(request):
        names.add(key(f"var({found[1]})"))
    return names


def claims_in(text: str) -> list[list[str]]:
    """The sides of each statement in a line. Conditions are left out."""
    clauses = [each for each in split_outside_brackets(_JOINT, in_symbols(text)) if each]
    stated = [each for each in clauses if len(split_outside_brackets("[=→]", each)) > 1]
    claims = stated or [each for each in clauses if len(split_outside_brackets(INEQUALITY, each)) == 1][:1]
    chains = [split_outside_brackets("[=→]", _without_lead(each) if stated else each) for each in claims]
    return [[*sides[:-1], split_outside_brackets(INEQUALITY, sides[-1])[0]] for sides in chains]  # l″ = −n/θ² < 0


def _without_lead(claim: str) -> str:
    lead, rest = parted_at_lead(claim, lambda word: is_prose(word.rstrip(",:")))
    is_named_in_words = not rest or re.match("[=→≥≤(]", rest[0]) or lead[-1:] in (["of"], ["for"])
    return claim if is_named_in_words else " ".join(rest)
