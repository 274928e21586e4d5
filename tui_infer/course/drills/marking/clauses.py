"""A line of working cut into its claims and its conditions, with one spelling for each name."""

import re
from dataclasses import dataclass

from tui_infer.course.answers.brackets import split_outside_brackets
from tui_infer.course.answers.wording import INEQUALITY, THEREFORE, is_prose, parted_at_lead, without_constant
from tui_infer.expressions import rewrite

RELATION = "[=∝<>≤≥]"
_THETA, _PSI, _D = r"(?:theta|θ)", r"(?:psi|ψ)", r"(?:d|∂|partial ?)"
_OF = r"(?:\([^()]*\))?"
_SQUARED = r"(?:\^?2|²)"
_SPELLINGS = [
    (r"<=|=<", "≤"),
    (r">=", "≥"),
    (rf"{THEREFORE}|<=>|⇔|\b(giving|which gives)\b", "⇒"),
    (r"==|:=|[≈≡]", "="),
    (r"\bpropto\b|\b(is )?proportional to\b", "∝"),
    (r"\+/?-(?= ?(sqrt|√))", "±"),
    (r"\b(is|equals)\b", "="),
    ("[′’]", "'"),
    ('[″"]', "''"),
    (r"(?<!\.)[.,]$", ""),
    (r"\bn(?=E[(\[{]|[Vv]ar\(|[iI](\(|_?1|₁))", "n "),
    (r"\b(log|ln) ?(L\b|\(L\))|\bloglik\b|\bell\b|ℓ|\b(the )?log[ -]likelihood\b", "l"),
    (r"\b(log|ln) ?f\b", "log f"),
    (r"\b(the )?likelihood\b", "L"),
    (rf"(?<![A-Za-z]){_D}{_SQUARED} ?l{_OF} ?/ ?{_D} ?{_THETA}{_SQUARED}|\bU'|{_D}U{_OF} ?/ ?{_D} ?{_THETA}", "l''"),
    (rf"(?<![A-Za-z]){_D} ?l{_OF} ?/ ?{_D} ?{_THETA}|\bl'(?!')|\b(the )?score\b", "U"),
    (rf"(?<![A-Za-z]){_D} ?log f{_OF} ?/ ?{_D} ?{_THETA}|\bu(_i|ᵢ)", "u"),
    (rf"{_D} ?{_PSI} ?/ ?{_D} ?{_THETA}|\b(g|{_PSI})'(\({_THETA}\))?", "dψ/dθ"),
    (rf"{_D} ?{_THETA} ?/ ?{_D} ?{_PSI}", "dθ/dψ"),
    (r"\b[iI](_?1|₁)(?!\d)", "i1"),
    (r"\b(I|[iI]_n|(the )?([Ff]isher )?information)\b", "i"),
    (r"\bJ\b", "j"),
    (r"\b(Var|V)(?=[(\[])", "var"),
    (rf"\bhat\({_THETA}\)|{_THETA}[ -]hat\b|{_THETA}_?(MLE|mle|ML)\b|\b(the )?(MLE|mle)\b", "θ̂"),
]
_OTHERWISE = re.compile(r"[,;]? \(?(and )?((l|L) ?= ?)?(0|zero|[-−] ?(inf|∞)),? (otherwise|elsewhere)\)?$")
_SIDE = r"(?:[^(){}]|\([^()]*\))*"
_INDICATOR = re.compile(rf"(\+ ?log ?|[*·] ?)?(?<![\w.])(?:I|1|ind)_?[(\[{{]({_SIDE}{INEQUALITY}{_SIDE})[)\]}}]")
_JOINT = r"⇒|;|,|:|\b(?:and|for(?: all| each| every)?|if|when|where|with|provided(?: that)?|on)\b"


@dataclass(frozen=True)
class Clauses:
    """`conditions` are inequalities that say where the `claims` hold. With no claims, they are claimed themselves."""

    claims: list[str]
    conditions: list[str]


def respelt(text: str) -> str:
    text = " ".join(text.split())
    text = rewrite(text, _SPELLINGS[:2])
    indicated = [found[2] for found in _INDICATOR.finditer(text)]
    text = "; ".join([re.sub(r"(^|=) *$", r"\1 1", _INDICATOR.sub("", text)), *indicated]) if indicated else text
    return rewrite(text, _SPELLINGS).strip()


def clauses(text: str) -> Clauses:
    """A definition that follows "where" comes before the claim that uses it."""
    text = without_constant(_OTHERWISE.sub("", text) if re.search(INEQUALITY, text) else text, taken=("k", "K")).strip()
    text = re.sub(r",? ?\(?(for )?(all|each|every) i\)?$|,? (for )?i ?= ?1, ?(\.\.\.|…), ?n$", "", text)
    text = re.sub(rf" \(((?:for|if) .*{INEQUALITY}.*)\)$", r" \1", text)
    pieces = split_outside_brackets(_JOINT, text, keep=True)
    found, defining = Clauses([], []), False
    for joint, piece in zip(["", *pieces[1::2]], map(_without_lead, pieces[::2]), strict=True):
        defining = joint.lower() in ("where", "with") or (defining and joint in (",", "and"))
        relations = split_outside_brackets(RELATION, piece, keep=True)[1::2]
        is_condition = relations and all(re.match(INEQUALITY, each) for each in relations)
        if is_condition and not re.match(r"(U|j|l''|i)\b", piece):
            found.conditions.append(piece)
        elif piece:
            found.claims.insert(0 if defining else len(found.claims), piece)
    return found


def _without_lead(piece: str) -> str:
    lead, rest = parted_at_lead(piece, _is_word)
    is_named_in_words = rest and re.match(RELATION, rest[0])
    return " ".join([*lead[-1:], *rest] if is_named_in_words else rest)


def _is_word(word: str) -> bool:
    mathematical = re.search(
        r"theta|psi|bar|hat$|sum|prod|mean|median|max|min|log|^n?[xy]$|^(eff|var|prior|posterior)$", word
    )
    return is_prose(word) and not mathematical and word not in ("ab", "an", "bn", "na", "nb", "ny", "nx", "ni")
