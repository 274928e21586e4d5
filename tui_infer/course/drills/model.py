"""A model to be drilled, read from `density; support; range`."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from tui_infer.core.arrays import Array
from tui_infer.core.floats import infinities_allowed
from tui_infer.core.one_parameter import Law, Samples, Sufficiency, Supremum, draw_samples, find_supremum
from tui_infer.course.answers.brackets import split_outside_brackets
from tui_infer.course.drills.catalogue import FORM, catalogue
from tui_infer.course.drills.ranges import Span, names_in, read_span, tidied
from tui_infer.errors import UserError, no_such, quoted
from tui_infer.expressions import (
    GREEK,
    Expression,
    UnknownSymbolError,
    as_typed,
    compile_together,
    find_symbol,
    parse,
    spelt_out,
    without_latex,
)
from tui_infer.report.numbers import number

SIZES = (2, 3, 6, 7)  # of the samples on which answers are tried: odd and even, and too many to fit by luck
_LONGEST = 500  # characters: several times any textbook's model
_NOT_ONE = 1e-6  # what a total may be out by, beyond the quadrature's own error
FEWEST_THETAS = 3  # values of θ that can show how a quantity depends on it
_RELATION = r"[<>≤≥=∈]|\bin\b|\breal\b"
_PI = r"π|(?<![A-Za-z])pi(?![A-Za-z])"
_Y, _THETA = parse("y"), parse("theta")


@dataclass(frozen=True, eq=False)
class Model:
    """`name` is the catalogue's, or else the text. `variable` and `parameter` are as typed, for y and θ."""

    name: str
    story: str
    density: Expression
    support: Span
    range: Span
    variable: str
    parameter: str

    @property
    def is_typed(self) -> bool:
        return not self.story

    @property
    def displayed(self) -> str:
        """Its density and support, as a displayed formula in Markdown."""
        return f"    f(y; θ) = {str(self.density).replace('·', ' ')},   {self.support.shown}"

    @cached_property
    def log_density(self) -> Expression:
        return self.density.logarithm()

    @cached_property
    def score(self) -> Expression:
        return self.log_density.derivative("theta")

    @cached_property
    def law(self) -> Law:
        ends = compile_together([self.support.low, self.support.high, _THETA])
        return Law(
            _function(self.log_density),
            _function(self.score),
            lambda theta: ends({"theta": theta})[:2],
            (float(self.range.low.evaluate({})), float(self.range.high.evaluate({}))),
            moves=bool(self.support.low.symbols | self.support.high.symbols),
            step=self.support.step,
            whole=bool(self.range.step),
        )

    @cached_property
    def samples(self) -> list[Samples]:
        return [draw_samples(self.law, n) for n in SIZES]

    @cached_property
    def suprema(self) -> list[Supremum]:
        return [find_supremum(each) for each in self.samples]

    @cached_property
    @infinities_allowed
    def may_reach_a_bound(self) -> bool:
        """Whether θ̂ is inside its range for some samples, but perhaps not for all: those tried may miss a rare one."""
        interior = np.concatenate([each.interior for each in self.suprema])
        at_ends = self.law.loglik(self.samples[0].y, np.array(self.law.range)[:, None])
        return bool(interior.any() and (self.law.step or not interior.all() or np.isfinite(at_ends).any()))

    @cached_property
    def sufficiency(self) -> Sufficiency:
        return Sufficiency(self.law)


def _function(formula: Expression) -> Callable[[Array, Array], Array]:
    compiled = compile_together([formula, _Y, _THETA])
    return lambda y, theta: compiled({"y": y, "theta": theta})[0]


@lru_cache(maxsize=64)
def read_model(text: str) -> Model:
    """A name from the catalogue, or a typed model. Raises UserError if it is neither, or is not a density."""
    text = text.strip()
    if entry := catalogue().get(text.lower()):
        return _read(entry.model, entry.name, entry.story)
    if re.fullmatch(r"[A-Za-z0-9 _-]*", text):
        nearest = no_such("model", text, catalogue())
        raise UserError(f"{nearest} 'tui-infer drill --list' has the names. {FORM}")
    if len(text) > _LONGEST:
        raise UserError(f"that model is {len(text):,} characters long, and the limit is {_LONGEST}.")
    model = _read(text, text, "")
    _check(model)
    return model


def _read(text: str, name: str, story: str) -> Model:
    density, support, values = _parts(without_latex(as_typed(text)))
    if names_in(values) & {"x", "y"} and not names_in(support) & {"x", "y"}:
        support, values = values, support
    if squared := re.search(r"([^\W\d²]+)(\^2|²)", values):  # a variance, which is then the parameter itself
        letter = "|".join({squared[1], spelt_out(squared[1]), GREEK.get(squared[1], squared[1])})
        density, support, values = (
            re.sub(letter, " sqrt(θ) ", re.sub(rf"({letter})(\^2|²)", "θ", each)) for each in (density, support, values)
        )
    if is_pi := not names_in(values) and re.search(_PI, values):  # as a probability often is
        density, support, values = (re.sub(_PI, " θ ", each).strip() for each in (density, support, values))
    parameters = names_in(values)
    variables = {each for each in names_in(support) if not find_symbol(each, parameters)}
    for found, what, part in ((parameters, "parameter", values), (variables, "variable", support)):
        if len(found) != 1:
            raise UserError(f"{quoted(part)} must name one {what}. Put a number for any constant that is known.")
    letters = {variables.pop(): _Y, parameters.pop(): _THETA}
    variable, parameter = letters
    try:
        formula = parse(density, letters).substitute(letters)
    except UserError as error:
        known = " Put a number for any constant that is known." * isinstance(error, UnknownSymbolError)
        raise UserError(f"in the density, {error.message}{known}") from error
    spans = read_span(support, variable, letters), read_span(values, parameter, letters)
    return Model(name, story, formula, *spans, variable, squared[0] if squared else "pi" if is_pi else parameter)


def _parts(text: str) -> tuple[str, str, str]:
    """A textbook's commas will do for the semicolons, and "f(y; θ) =" may come first."""
    text = re.sub(r"^[A-Za-z](?:r|_\w+)? ?[(\[][^()\[\]]*[)\]] ?=|^f ?=", "", text.strip())
    parts: list[str] = []
    for piece in split_outside_brackets(r"[;\n]", text):
        for index, clause in enumerate(split_outside_brackets(r",|\b(?:for|where|with|and|if)\b", piece)):
            if clause and (not index or len(parts) < 2 or re.search(_RELATION, clause)):
                parts.append(clause)
            elif clause and not re.search("otherwise|elsewhere", clause):
                parts[-1] += f", {clause}"
    if len(parts) != 3:
        raise UserError(f"a model has three parts, and that has {len(parts)}. {FORM}")
    return parts[0], tidied(parts[1]), tidied(parts[2])


@infinities_allowed
def _check(model: Model) -> None:
    law = model.law
    if not law.range[0] < law.range[1]:
        raise UserError(f"the range {model.range.shown} must hold more than one value.")
    if law.whole and model.range.step != 1:
        raise UserError(f"the range {model.range.shown} must be an interval, or go up in ones.")
    if law.step and law.moves and not law.whole:
        raise UserError("a list of values that ends at the parameter needs a range such as theta = 1, 2, ...")
    if "theta" not in model.density.symbols and not law.moves:
        raise UserError(f"neither the density nor the support depends on {model.parameter}.")
    for theta in sorted(law.tried, key=lambda each: abs(each - np.median(law.tried))):
        _check_density(model, theta)
    steps = np.diff(law.ends(law.tried))
    if ((steps > 0).any(axis=1) & (steps < 0).any(axis=1)).any():
        raise UserError("each end of the support must move one way as the parameter grows. Narrow the range.")
    if len(law.thetas) < min(FEWEST_THETAS, len(law.tried)):
        raise UserError(
            "that density could not be integrated accurately. Its integral may be infinite, or its tail too long."
        )


def _check_density(model: Model, theta: float) -> None:
    rule, at = model.law.rule(theta), f"θ = {number(theta)}"
    heights = model.density.evaluate({"y": rule.y, "theta": np.full_like(rule.y, theta)})
    if rule.mass[heights < 0].sum() > _NOT_ONE:
        y = rule.y[np.argmax(rule.mass * (heights < 0))]
        raise UserError(f"that is not a density: it is negative at y = {number(y)} when {at}.")
    if rule.error <= _NOT_ONE * rule.total and abs(rule.total - 1) > _NOT_ONE + 100 * rule.error:
        verb = "sums" if model.law.step else "integrates"
        total = f"{rule.total:.{4 if abs(rule.total - 1) > 1e-3 else 7}g}"
        raise UserError(f"that is not a density: at {at} it {verb} to {total}, not 1, over {model.support.shown}.")
