"""Indices written with _ and ^: where one ends, and its small form where Unicode has one, as in Wʟ and θⁿ⁻ˢ."""

import re
from collections.abc import Iterator

_SMALL_CAPITALS = dict(zip("ABCDEGHJKLMNPRTUVWYZ", "ᴀʙᴄᴅᴇɢʜᴊᴋʟᴍɴᴘʀᴛᴜᴠᴡʏᴢ", strict=True))
_LOWERED = dict(zip("0123456789+−=()aehijklmnoprstuvx", "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ", strict=True))
_RAISED = dict(zip("0123456789+−()abcdeijkmnprstvxyT", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ᵃᵇᶜᵈᵉⁱʲᵏᵐⁿᵖʳˢᵗᵛˣʸᵀ", strict=True))
_SMALL = {"_": _LOWERED | _SMALL_CAPITALS, "^": _RAISED}
_CAPITALS = str.maketrans({small: capital for capital, small in _SMALL_CAPITALS.items()})

RAISED = f"[{''.join(_RAISED.values())}]+"
LOWERED = f"[{''.join(_SMALL['_'].values())}ᵦ-ᵪ]+"
LETTER = "[A-Za-zÀ-ÖØ-öø-ɏΑ-ϵḀ-ỿµℓ][\u0300-\u036f]*"

_BRACKETED = r"\((?:[^()]|\((?:[^()]|\([^()]*\))*\))+\)|\{[^{}]+\}"
# Without brackets, an index must plainly end. So these are not read: x_iy_i, e^2x, e^xy, e^f(x), x^1/2, x^n!.
_BARE_LOWER = rf"(?:[a-z]++|[A-Z]++|[α-ω]++|[0-9]++)(?!{LETTER}|{LOWERED}|[0-9_\u0300-\u036f]|\.[0-9])"
_BARE_UPPER = (
    rf"(?:(?>[α-ω]{{2,}}|{LETTER}(?:{LOWERED})?|∞)(?![({{\[])|(?>[0-9]+(?:\.[0-9]+)?)(?!/[0-9]))"
    rf"(?!{LETTER}|{LOWERED}|{RAISED}|[0-9_^′″!%*])"
)
INDEX = rf"_(?:{_BRACKETED}|{_BARE_LOWER})|\^(?:{_BRACKETED}|{_BARE_UPPER})"

_INLINE = rf"(?<=[^\s_^(\[{{])(?:{INDEX})"  # compiled when it is first needed, after the first frame
_NAME = re.compile(r"(?:[A-Za-z]{2}|[_^]\w*)$")  # before the _ of dose_1 or a_b_c, which are names and have no index
_CAPITAL_INDEX = re.compile(f"(?<=\\S)[{''.join(_SMALL_CAPITALS.values())}]+")


def content(index: str) -> str:
    """What stands raised or lowered. The brackets of Y_(1) and θ^(k) group nothing, so they mean something and stay."""
    text = index[1:]
    if text[0] == "{" or (text[0] == "(" and not re.fullmatch(rf"\(([0-9]+|{LETTER})\)", text)):
        text = text[1:-1]
    return re.sub(" ?([-+−=<>≠≤≥]) ?", r"\1", text).replace("-", "−")


def small(index: str) -> str:
    """The index in small letters, or "" if Unicode lacks one of them."""
    letters, text = _SMALL[index[0]], content(index)
    mixes_capitals = index[0] == "_" and any(map(str.isupper, text)) and not (text.isalpha() and text.isupper())
    return "" if mixes_capitals or not set(text) <= letters.keys() else "".join(map(letters.__getitem__, text))


def with_small_indices(text: str) -> str:
    """One line, with each index made small that can be."""
    return "".join((small(piece) or piece) if is_index else piece for piece, is_index in split_at_indices(text))


def split_at_indices(text: str) -> Iterator[tuple[str, bool]]:
    """The pieces of a sentence, and whether each is an index."""
    done = 0
    for found in re.finditer(_INLINE, text) if "_" in text or "^" in text else ():
        index, before = found[0], text[max(found.start() - 12, 0) : found.start()]
        in_a_name = index[0] == "_" and (_NAME.search(before) or (len(index) > 3 and index[1:].isalpha()))
        follows_another = re.search(f"(?:{RAISED if index[0] == '^' else LOWERED}|\\^\\w*)$", before)
        if not (in_a_name or follows_another):
            yield from ((text[done : found.start()], False), (index, True))
            done = found.end()
    yield text[done:], False


def without_small_capitals(text: str) -> str:
    """Wʟ as W_L again, which ASCII can show and a screen reader can say."""
    return _CAPITAL_INDEX.sub(lambda found: "_" + found[0].translate(_CAPITALS), text)
