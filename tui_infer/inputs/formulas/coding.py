"""Which columns each term gets, so that together they have full rank: the rules of patsy and formulaic."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, product
from operator import mul
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tui_infer.core.arrays import Array
from tui_infer.errors import UserError, quoted
from tui_infer.inputs.formulas.terms import MOST_COLUMNS, Term, too_many_columns
from tui_infer.inputs.formulas.variables import Variable

MOST_CELLS = 100_000_000

Levels = Mapping[Variable, Sequence[str]]
Values = Mapping[Variable, NDArray[Any]]  # numbers, a polynomial's columns, or a factor's codes
# Some of a term's variables, each with whether it is a factor that goes without its first level.
Block = tuple[tuple[Variable, bool], ...]


@dataclass(frozen=True)
class Coding:
    blocks: Mapping[Term, Sequence[Block]]
    levels: Levels

    def names(self, term: Term) -> list[str]:
        """The term's columns, with the first factor's levels changing fastest."""
        return [
            ":".join(reversed(labels)) or "Intercept"
            for block in self.blocks[term]
            for labels in product(*(self._labels(*part) for part in reversed(block)))
        ]

    def width(self) -> int:
        return sum(self._width(block) for blocks in self.blocks.values() for block in blocks)

    def matrix(self, values: Values, rows: int) -> Array:
        """The model matrix, from each number's values and each factor's codes."""
        width = self.width()
        if rows * width > MOST_CELLS:
            raise UserError(
                f"{rows:,} rows by {width:,} columns is past the limit of {MOST_CELLS:,} cells. Use fewer terms."
            )
        matrix = np.zeros((rows, width), order="F")
        start = 0
        for blocks in self.blocks.values():
            for block in blocks:
                end = start + self._width(block)
                self._fill(matrix[:, start:end], block, values)
                start = end
        return matrix

    def _fill(self, columns: Array, block: Block, values: Values) -> None:
        """Each choice of a power from each polynomial fills the columns that the factors' levels pick."""
        strides = dict(zip(block, accumulate((self._width((part,)) for part in block), mul, initial=1), strict=False))
        numbers = [variable for variable, _ in block if not variable.is_factor]
        factors = [(variable, reduced) for variable, reduced in block if variable.is_factor]
        place = sum(strides[each, reduced] * (values[each].astype(int) - reduced) for each, reduced in factors)
        inside = np.logical_and.reduce([values[each] >= reduced for each, reduced in factors])
        for powers in product(*(range(each.degree or 1) for each in numbers)):
            chosen = list(zip(numbers, powers, strict=True))
            scale = _product(
                [values[each][:, power] if each.degree else values[each] for each, power in chosen], numbers
            )
            start = sum(strides[each, False] * power for each, power in chosen)
            if factors:
                columns[inside, start + np.asarray(place)[inside]] = np.broadcast_to(scale, len(columns))[inside]
            else:
                columns[:, start] = scale

    def _width(self, block: Block) -> int:
        return math.prod(
            len(self.levels[each]) - reduced if each.is_factor else each.degree or 1 for each, reduced in block
        )

    def _labels(self, variable: Variable, reduced: bool) -> list[str]:
        if not variable.is_factor:
            return [f"{variable.name}[{power + 1}]" for power in range(variable.degree)] or [variable.name]
        return [f"{variable.name}[{'T.' if reduced else ''}{level}]" for level in self.levels[variable][reduced:]]


def _product(factors: Sequence[Array], variables: Sequence[Variable]) -> Array | float:
    scale = factors[0] if factors else 1.0
    for factor in factors[1:]:
        with np.errstate(over="ignore", invalid="ignore"):
            scale = scale * factor
        if not np.isfinite(scale).all():
            raise UserError(f"{quoted(':'.join(each.name for each in variables))} is too large. Use larger units.")
    return scale


def code_terms(terms: Sequence[Term], levels: Levels) -> Coding:
    """Each term gets what it spans beyond the terms before it."""
    for variable, names in levels.items():
        if len(names) > MOST_COLUMNS:
            raise UserError(
                f"{quoted(variable.name)} is a factor with {len(names):,} levels, such as {quoted(names[0])}, and the "
                f"limit is {MOST_COLUMNS:,} columns. Leave it out, group its levels, or make it a column of numbers."
            )
    spanned: set[frozenset[tuple[Variable, bool]]] = set()
    blocks, width = {}, 0
    for term in terms:
        if math.prod(len(levels[variable]) for variable in term if variable.is_factor) > MOST_COLUMNS:
            raise too_many_columns()
        fresh = [block for block in _span(term) if frozenset(block) not in spanned]
        spanned.update(map(frozenset, fresh))
        width += Coding({term: fresh}, levels).width()
        if width > MOST_COLUMNS:
            raise too_many_columns()
        blocks[term] = _merged(fresh)
    return Coding(blocks, levels)


def _span(term: Term) -> Iterator[Block]:
    """A factor spans its contrasts and the constant, so a term spans a block for each subset of its factors."""
    choices = [[((each, True),), ()] if each.is_factor else [((each, False),)] for each in term]
    return (sum(parts, ()) for parts in product(*choices))


def _merged(blocks: Iterable[Block]) -> list[Block]:
    """Fewer blocks with the same span: one with a factor's contrasts and one without make one with all its levels."""
    merged: list[Block] = []
    for block in sorted(blocks, key=len):
        without = {block[:at] + block[at + 1 :]: at for at, (_, reduced) in enumerate(block) if reduced}
        partner = next((other for other in merged if len(other) == len(block) - 1 and other in without), None)
        if partner is None:
            merged.append(block)
        else:
            at = without[partner]
            merged.remove(partner)
            merged = _merged([*merged, (*block[:at], (block[at][0], False), *block[at + 1 :])])
    return merged
