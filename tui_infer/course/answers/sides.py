"""The sides of a line of working, read and compared. They may have symbols that the question does not."""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from tui_infer.core.arrays import Array
from tui_infer.course.answers.mistakes import name_mistake
from tui_infer.course.answers.numerals import with_decimal_points
from tui_infer.course.answers.quantities import LETTER, key, parted
from tui_infer.course.answers.sampling import FEWEST_POINTS, ROUNDING, SIZES, Sample, Values, is_rounded
from tui_infer.errors import UserError
from tui_infer.expressions import EACH, GREEK, Expression, Forks, compile_together, find_symbol, parse, spelt_out, walk

_OTHER_RANGE = (0.15, 0.85)  # for a symbol that the question does not know: it suits a probability, a rate or a mean
_OTHER_SYMBOL = re.compile(rf"(?<![A-Za-z_])({LETTER})(_?(?:bar|hat|tilde))?(_?\d|_[A-Za-z]+)?(?![A-Za-z_])")
_OPERATOR = re.compile(r"(?<![A-Za-z])(?:E|[Vv]ar|V|[Cc]ov|[Pp]r|P|[fFgGhlLuUijIkN])(?:_\w+)?['′″]* ?[(\[{]")
_NOT_ALGEBRA = re.compile(
    r"[∫∂'′″…]|\.\.\.|\b(?:int|integral|lim|det|d2?\w*/d\w+|const(?:ant)?)\b|_\(?[ijkr]\b|[ᵢⱼₖᵣΣ∑Π∏]"
)
_A_NAME = re.compile(r"(d\w*/d\w+|[^\W\d][\w\u0300-\u036f]*['′″]*)([(\[{](?:[^()\[\]{}]|\([^()]*\))*[)\]}])?")
_A_SAMPLE = re.compile(r"[Σ∑Π∏]|\b(?:sum|prod|mean)")
_OF_A_SAMPLE = r"(?i){0}_?(bar|[(\d]|max|min)|(max|min|median)\W*{0}"
_MOST_TERMS = 12  # that are searched for a slip
_NEWTON_STEPS = 30
_AT_A_ROOT = 1e-7  # relative, of Newton's next step
_CLOSE_BY = 1e-3  # relative: far enough from a root for the residual to rise well above its rounding error
_NOISE = 1e-13  # what is left of a residual that is zero everywhere
_NEARLY_ALL = 0.9  # of the points: at a few, the terms cancel too badly to tell


@dataclass(frozen=True)
class Scope:
    """What a question knows of its symbols. Terms free of the `parameters` are optional in its answer."""

    ranges: Mapping[str, tuple[float, float]]
    parameters: Collection[str]
    sample: Mapping[str, tuple[float, float]]
    statistics: Mapping[str, Expression]
    spellings: Mapping[str, Expression]  # such as sigma2, where σ is the symbol
    constants: Collection[str] = ("e", "pi")
    working: str = ""  # the author's, whose letters may be run together as the question's own may: 2nc

    @property
    def own(self) -> set[str]:
        return {*self.ranges, *self.statistics, *(each + EACH for each in self.sample), *(["n"] if self.sample else [])}

    def read(self, text: str, defined: Mapping[str, Expression], forks: Forks) -> tuple[Expression, set[str]] | None:
        """A side's value, and the keys of the definitions that it uses. E(Y) or an integral has no value here."""
        stand_ins: dict[str, str] = {}

        def stand_in(found: re.Match[str]) -> str:
            name = key(found[0])
            name = name if name in defined else parted(name)[0]
            is_product = name != key(found[0]) and name in GREEK
            if name in defined and not is_product and not self._is_own(found[0]):
                return f"`{stand_ins.setdefault(name, f'#{len(stand_ins)}')}`"
            return found[1] + _A_NAME.sub(stand_in, found[2] or "")

        text = _A_NAME.sub(stand_in, text)
        bare = re.sub("`[^`]*`", " ", text)
        if any(not self._is_own(re.split(r"[ (\[{]", each)[0]) for each in _OPERATOR.findall(bare)):
            return None
        has_sample = _A_SAMPLE.search(bare) or any(
            re.search(_OF_A_SAMPLE.format(y), spelt_out(bare)) for y in self.sample
        )
        sample = (self.sample or "y") if has_sample else ""
        names = [name for name in self.own if not name.endswith(EACH)]
        others = {*self._others(bare), *(name for name in self._others(self.working) if re.fullmatch(LETTER, name))}
        names += [*self.spellings, *(name for name in others if name not in sample), *stand_ins.values()]
        try:
            typed = parse(with_decimal_points(text, forks), sorted(names), forks, sample)
        except UserError:
            if _NOT_ALGEBRA.search(bare):
                return None
            raise
        keys = {name: key(name) for name in typed.symbols - self.own} | {new: name for name, new in stand_ins.items()}
        meanings = {name: defined[each] for name, each in keys.items() if each in defined}
        return typed.substitute({**self.spellings, **meanings}), {keys[name] for name in meanings}

    def _is_own(self, name: str) -> bool:
        return key(name) in map(key, [*self.own, *self.spellings])

    def _others(self, text: str) -> Iterator[str]:
        apart = re.sub("[Α-ΡΤ-ω][\u0302-\u0304]?[₀-₉]?", r" \g<0> ", re.sub("[²³ⁿ⁻¹ʸˣᵗΣΠ]", " ", text))
        for found in _OTHER_SYMBOL.finditer(spelt_out(apart)):
            mark = (found[2] or "").strip("_")
            name = (
                found[1] + (f"_{mark}" if mark in ("hat", "tilde") else mark) + re.sub(r"_(?=\d)", "", found[3] or "")
            )
            is_sample = name.endswith(("_i", "_j")) or (name.endswith("bar") and name[:-3] in self.sample)
            if name not in self.constants and not is_sample and not find_symbol(name, [*self.own, *self.spellings]):
                yield name

    def others(self, formula: Expression) -> frozenset[str]:
        return formula.symbols - self.own

    def without_idle(self, formula: Expression) -> Expression:
        """Less the symbols that the question lacks, if they cancel, as a normalising constant does."""
        others = [name for name in self.others(formula) if not name.endswith(EACH)]
        held = formula.substitute(dict.fromkeys(others, 0.5))
        return held if others and self.agree(held, formula) else formula

    def points(self, *formulas: Expression, parameters: Collection[str] = ()) -> Sample:
        others = dict.fromkeys(frozenset().union(*map(self.others, formulas)), _OTHER_RANGE)
        others |= {"n": SIZES} if "n" in others else {}
        observed = {name.removesuffix(EACH): others.pop(name) for name in list(others) if name.endswith(EACH)}
        return Sample({**self.ranges, **others}, parameters, {**self.sample, **observed}, self.statistics)

    def agree(self, typed: Expression, true: Expression, parameters: Collection[str] = ()) -> bool | None:
        """Apart from terms free of the `parameters`. None if they have values at too few points to say."""
        points = self.points(typed, true, parameters=parameters)
        first, second = points.evaluate(typed), points.evaluate(true)
        lost = first.lost | ~np.isfinite(first.values).all(axis=0)
        if np.sum(~lost & ~second.lost & np.isfinite(second.values).all(axis=0)) < FEWEST_POINTS:
            return None
        rounded = is_rounded(typed) or is_rounded(true)
        return points.agree(Values(first.values, lost), second, ROUNDING if rounded else None)

    def likely_slip(self, typed: Expression, true: Expression, parameters: Collection[str] = ()) -> str | None:
        points = self.points(typed, true, parameters=parameters)
        given, target = points.evaluate(typed), points.evaluate(true)
        named = name_mistake(
            lambda result: points.agree(given, Values(result, target.lost)), target.values, points.points.get("n")
        )
        if named:
            return named.replace("the answer", "what it should be")
        return next(
            (why for why, mended in _mendings(typed, true) if points.agree(points.evaluate(mended), target)), None
        )

    def is_root(self, root: Expression, residual: Expression, unknown: str) -> bool | None:
        """Whether the residual is far smaller there than close by. None if it has values at too few points to say."""
        points = self.points(residual, root).points
        at = root.evaluate(points)
        there, near = (
            residual.evaluate({**points, unknown: each}) for each in (at, at + _CLOSE_BY * (abs(at) + _CLOSE_BY))
        )
        usable = np.isfinite(there) & np.isfinite(near)
        if usable.sum() < FEWEST_POINTS:
            return None
        allowed = (ROUNDING if is_rounded(residual) else _AT_A_ROOT) / _CLOSE_BY * abs(near[usable] - there[usable])
        return bool(np.mean(abs(there[usable]) <= allowed + _NOISE) >= _NEARLY_ALL)

    @np.errstate(all="ignore")
    def share_root(self, first: Expression, second: Expression, unknown: str, start: Expression) -> bool:
        """Whether both vanish at one value of the unknown: Newton's method on each from `start`, in short steps."""
        points = self.points(first, second, start).points
        programs = [compile_together([each, each.derivative(unknown)]) for each in (first, second)]

        def step(which: int, root: Array) -> Array:
            value, slope = programs[which]({**points, unknown: root})
            return value / slope

        for solved in (0, 1):
            root = start.evaluate(points)
            for _ in range(_NEWTON_STEPS):
                reach = np.abs(root) / 2
                root = root - np.clip(step(solved, root), -reach, reach)
            found, shared = (np.abs(step(each, root)) <= _AT_A_ROOT * np.abs(root) for each in (solved, 1 - solved))
            if found.sum() >= FEWEST_POINTS and shared[found].mean() > 1 / 2:
                return True
        return False


def difference(left: Expression, right: Expression) -> Expression:
    return Expression("+", (left, Expression("neg", (right,))))


def logarithm(formula: Expression) -> Expression:
    return Expression("log", (formula,))


def _mendings(typed: Expression, true: Expression) -> Iterator[tuple[str, Expression]]:
    """Small changes to one term, each with what to say if it puts the whole right."""
    sums = [node for node in walk([typed]) if node.head == "+"][::-1]
    for total, place in [(each, at) for each in sums for at in range(len(each.operands))][:_MOST_TERMS]:
        term = total.operands[place]
        shown = term.operands[0] if term.head == "neg" else term
        changes = {f"Check the sign of {shown}.": ["-u"], f"The term {shown} should not be there.": ["0"]}
        changes[f"The term {shown} is out by a factor of 2."] = ["2u", "u/2"]
        if "n" in typed.symbols | true.symbols:
            changes[f"The term {shown} is out by a factor of n."] = ["n u", "u/n"]
        for why, texts in changes.items():
            for text in texts:
                new = parse(text).substitute({"u": term})
                yield (
                    why,
                    _replaced(
                        typed, total, Expression("+", (*total.operands[:place], new, *total.operands[place + 1 :]))
                    ),
                )
    for term in true.operands[:_MOST_TERMS] if true.head == "+" else ():
        yield "A term is missing.", Expression("+", (typed, term))


def _replaced(root: Expression, old: Expression, new: Expression) -> Expression:
    done = {old: new}
    for node in walk([root]):
        done.setdefault(node, Expression(node.head, tuple(done[each] for each in node.operands), node.value, node.name))
    return done[root]
