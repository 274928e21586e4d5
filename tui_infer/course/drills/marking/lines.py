"""One line of a drill, read one way, with each of its claims held to its meaning."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import pairwise

import numpy as np

from tui_infer.course.answers import Judgement, Standing
from tui_infer.course.answers.brackets import split_outside_brackets, unwrapped
from tui_infer.course.answers.sides import difference
from tui_infer.course.answers.wording import INEQUALITY
from tui_infer.course.drills.marking.clauses import RELATION, clauses
from tui_infer.course.drills.marking.conditions import Inequality, allowed_points, says_where
from tui_infer.course.drills.marking.equations import are_identical, is_solved
from tui_infer.course.drills.marking.key import EQUATION, Key
from tui_infer.course.drills.marking.points import Points, but_for_a_factor, exactly, surely_agree
from tui_infer.course.drills.marking.quantities import Quantity, Slip
from tui_infer.course.drills.marking.task import Slate, Task
from tui_infer.course.drills.marking.terms import ESTIMATE, THETA, ZERO, Term, Vocabulary, explicit
from tui_infer.errors import UserError, quoted
from tui_infer.expressions import Forks, parse, spelt_out

_MOST_SIDES = 12
_OF_THE_SCORE = re.compile(r"\b(j|U|u|i1?|l'')(?![a-z])")
_NEW_NAME = re.compile(r"([A-Za-z]\w{0,11})(\((theta|y|x)\))?")


@dataclass
class Reading:
    """One line, read one way. It changes its `slate` as it goes."""

    task: Task
    key: Key
    slate: Slate
    forks: Forks
    _note: str = ""
    _settles: bool = False
    _is_checked: bool = False

    @cached_property
    def _quantities(self) -> dict[str, Quantity]:
        found = {**self.key.quantities, **self.task.quantities(self.key)}
        believed = {name: term for name, term in self.key.beliefs.items() if name in found and name != "theta_hat"}
        return found | {name: Quantity("", term, found[name].likeness) for name, term in believed.items()}

    def read(self, text: str) -> Term:
        model, letters = self.task.model, {**self.task.letters, **self.slate.defined}
        singles = {"f": model.density, "log f": model.log_density, "u": model.score}
        names = {name: each.value for name, each in self._quantities.items() if name not in (*singles, *letters)}
        sample = "y" + model.variable * (model.variable in "xzw")
        if not text:
            raise UserError("something is missing beside an = sign.")
        term = Vocabulary(partial(self.task.moment, self.key), letters, singles, names, sample).read(text, self.forks)
        return replace(term, subject="theta_hat") if term.formula == ESTIMATE else term

    def _claims(self, text: str) -> tuple[list[str], list[Inequality]]:
        """Bare values, as many as are wanted, are given their names."""
        found, wanted = clauses(text), self.task.wanted
        claims = found.claims
        if (
            wanted[1:]
            and len(claims) == 1
            and (items := split_outside_brackets(",", unwrapped(claims[0].split("=")[-1].strip())))[1:]
        ):
            claims = items
        if wanted[1:] and claims and not any(re.search(RELATION, each) for each in claims):
            if len(claims) != len(wanted):
                raise UserError(f"the answer has {len(wanted)} parts. Put commas between them.")
            claims = [f"{name} = {claim}" for name, claim in zip(wanted, claims, strict=True)]
        elif sum(not re.search(RELATION, each) for each in claims) > 1:
            raise UserError("give one answer, and one step to a line.")
        if not claims and not found.conditions:
            raise UserError("there is no formula in that.")
        return claims, [each for condition in found.conditions for each in self._inequalities(condition)]

    def _inequalities(self, text: str) -> list[Inequality]:
        sides, signs = _cut(text)
        return [Inequality(a, sign, b) for (a, b), sign in zip(pairwise(map(self.read, sides)), signs, strict=True)]

    def shown(self, text: str) -> str:
        claims, conditions = self._claims(text)
        shown = []
        for claim in claims:
            sides, signs = _cut(claim.replace("±", "+"))
            name = self._new_name(sides[0]) if signs else ""
            terms = [self.read(each) for each in sides[bool(name) :]]
            if name and terms[-1].is_explicit:
                self._define(name, terms[-1])
            texts = [str(each) for each in ([parse(name), *terms] if name else terms)]
            line = texts[0] + "".join(f" {sign} {each}" for sign, each in zip(signs, texts[1:], strict=True))
            shown.append(claim if "±" in claim else line)
        return ", ".join(shown) + " for " * bool(shown and conditions) + ", ".join(map(str, conditions))

    def judgement(self, text: str) -> Judgement:
        claims, conditions = self._claims(text)
        points, holds = self.task.points(self.key), None
        for each in conditions if claims else ():
            holds = each.holds(points) if holds is None else holds & each.holds(points)
        is_of_support = bool(claims) and (_cut(claims[-1])[0][0][:1] in "lL" or self.task.wanted == ("l",))
        is_partial = holds is not None and not holds.all() and not is_of_support
        for claim in claims:
            self._either(claim, points.where(holds) if holds is not None and is_partial else points)
        if conditions and (is_of_support or not claims):
            self._state(conditions, points, together=bool(claims))
        if is_partial:
            return Judgement(Standing.TRUE, "True where that condition holds. What of the other cases?")
        if self._settles and not self._note and self._is_complete():
            return Judgement(Standing.ANSWER)
        return Judgement(Standing.TRUE if self._is_checked else Standing.UNCHECKED, self._note)

    def _state(self, conditions: list[Inequality], points: Points, together: bool) -> None:
        """Conditions that come `together` with the likelihood must be all of them."""
        for each in () if together else conditions:
            self._inequality(each, points)
        if together:
            says_where(self.task.model, conditions)
        self.slate = replace(self.slate, conditions=(*self.slate.conditions, *conditions))
        self._settles |= self.task.wanted == ("l",) and "l" in self.slate.given

    def _is_complete(self) -> bool:
        wanted, model = self.task.wanted, self.task.model
        if missing := [name for name in wanted if name not in self.slate.given]:
            self._note = f"True. Now give {' and '.join(self._quantities[name].title for name in missing)}."
            return False
        if wanted == ("l",) and model.law.moves:
            self._note = "True where the likelihood is positive. Say where that is, after a semicolon."
            with suppress(Slip):
                return says_where(model, self.slate.conditions)
            return False
        return True

    def _either(self, claim: str, points: Points) -> None:
        if "±" not in claim:
            return self._claim(claim, points)
        try:
            self._claim(claim.replace("±", "+"), points)
        except Slip:
            self._claim(claim.replace("±", "-"), points)
        self._note = "True for one of the two signs. Which?"
        return None

    def _claim(self, claim: str, points: Points) -> None:
        sides, signs = _cut(claim)
        if not signs:
            return self._bare(self.read(claim), points)
        if name := self._new_name(sides[0]):
            return self._named(name, [self.read(each) for each in sides[1:]], points)
        terms = [self.read(each) for each in sides]
        first = terms[0]
        subject = "theta_hat" if first.formula == THETA and self._is_estimate(terms[-1], points) else first.subject
        for (left, right), sign in zip(pairwise(terms), signs, strict=True):
            if re.match(INEQUALITY, sign):
                self._inequality(Inequality(left, sign, right), points)
                subject = ""
            elif subject == "U" and sign == "∝":  # as people write when they drop a factor before solving
                self._equate(right, "=", explicit(ZERO), points)
            elif subject and not self._is_equation(subject, right, points):
                self._hold(subject, first.argument, sign, right, points)
            else:
                self._equate(left, sign, right, points)
                subject = ""
        wanted = self.task.wanted[0]
        may_be_wanted = first.named if wanted in ("δ", "R") else _OF_THE_SCORE.search(str(first))
        if not first.subject and may_be_wanted and wanted != "theta_hat":
            with suppress(Slip, UserError):  # as in E(j) = …, which is the information by another name
                self._answer(terms[-1], points)
        return None

    def _new_name(self, text: str) -> str:
        found = _NEW_NAME.fullmatch(spelt_out(text))
        if not found or found[1] in ("n", "y", "x", "e", "pi"):
            return ""
        if found[1] in self.slate.defined or (found[1] in self.task.wanted and found[1] in ("phi", "t", "k")):
            return found[1] if found[1] in self.task.wanted else ""
        if text in self._quantities:
            return ""
        if len(text) == 1 and found[1] not in self.task.letters and spelt_out(text.swapcase()) in self.task.letters:
            return found[1]  # S, where the parameter is s
        met = self.forks.met
        try:
            self.read(text)
        except UserError:
            return found[1]
        finally:
            self.forks.met = met
        return ""

    def _define(self, name: str, term: Term) -> None:
        self.slate = replace(self.slate, defined={**self.slate.defined, name: term.formula})

    def _named(self, name: str, terms: list[Term], points: Points) -> None:
        """A name of the learner's own stands for what it is first said to be, which may be the answer."""
        if terms[-1].is_explicit:
            self._define(name, terms[-1])
        for left, right in pairwise(terms):
            self._equate(left, "=", right, points)
        if name in self.task.wanted:
            return self._hold(name, None, "=", terms[-1], points)
        try:
            self._answer(terms[-1], points)
        except (Slip, UserError):
            self._note, self._is_checked = f"That is taken to define {parse(name)}.", False
        return None

    def _answer(self, term: Term, points: Points) -> None:
        if self.task.wanted[1:]:
            raise UserError("give all the parts of the answer, with commas between them.")
        self._hold(self.task.wanted[0], None, "=", term, points)

    def _bare(self, term: Term, points: Points) -> None:
        """It is the answer, or else more of what the line above was about."""
        above = self.slate.subject
        if self.task.takes_equation and term.uses("theta") and is_solved(term, explicit(ZERO), points):
            raise UserError("that is zero at the estimate. Write it as an equation.")
        try:
            self._answer(term, points)
        except Slip as slip:
            if above in ("", *self.task.wanted):
                raise
            try:
                self._hold(above, None, "=", term, points)
            except (Slip, UserError):
                raise slip from None

    def _is_estimate(self, term: Term, points: Points) -> bool:
        if term.uses("theta", "theta_hat"):
            return False
        try:
            self._quantities["theta_hat"].check(term, points, {})
        except Slip:
            return not is_solved(explicit(THETA), term, points)  # it may be the root, though not always in range
        return True

    def _is_equation(self, subject: str, term: Term, points: Points) -> bool:
        if subject == "theta_hat":
            return term.uses("theta", "theta_hat")
        return term.is_zero and subject in ("U", "u") and not surely_agree(term(points), self.key.score(points))

    def _hold(self, name: str, argument: Term | None, sign: str, term: Term, points: Points) -> None:
        """Hold a term to the meaning of a name."""
        quantity = self._quantities[name]
        is_wanted = name in self.task.wanted and not argument
        if not argument and name != "theta_hat" and term.uses("theta_hat") and not term.uses("theta") and not is_wanted:
            argument = explicit(ESTIMATE)
        if argument or term.uses("theta_hat"):
            points = points.where(np.isfinite(points.known["theta_hat"]))
        if argument:
            quantity, points = quantity.at(argument), points.thinned() if name[0] == "i" else points
        if sign == "∝" and quantity.likeness is exactly:
            quantity, is_wanted = replace(quantity, likeness=but_for_a_factor, mistakes=()), False
        self.slate, self._is_checked = replace(self.slate, subject=name), True
        try:
            quantity.check(term, points, self.slate.given)
        except Slip as slip:
            for other in quantity.others:
                with suppress(Slip, UserError):
                    return self._hold(other, None, sign, term, points)
            raise Slip(slip.why, name, None if argument or sign == "∝" else term) from None
        beliefs = {each: value for each, value in self.slate.beliefs.items() if each != name}
        self.slate = replace(self.slate, beliefs=beliefs)
        if is_wanted:
            self._note = self.task.shortfall(term)
            if not self._note:
                self.slate, self._settles = replace(self.slate, given={**self.slate.given, name: term}), True
        return None

    def _equate(self, left: Term, sign: str, right: Term, points: Points) -> None:
        self._is_checked = True
        if are_identical(left, sign, right, points):
            return
        has_data = any(each.uses("y_i") for each in (left, right))
        if sign == "=" and (has_data or self.key.has_own_estimate) and is_solved(left, right, points):
            if self.task.takes_equation and left.is_explicit and right.is_explicit:
                given = {**self.slate.given, "theta_hat": right}
                self.slate, self._settles = replace(self.slate, given=given), True
            return
        believed = replace(left, formula=difference(left.formula, right.formula), named={**left.named, **right.named})
        if (
            left.is_explicit
            and (has_data or right.is_zero)
            and (left.uses("theta", "theta_hat") or right.uses("theta", "theta_hat"))
        ):
            raise Slip("The two sides are not equal, even at the estimate.", EQUATION, believed)
        Quantity(str(left), left, is_single=True).check(right, points, {})
        raise Slip("The two sides are not equal.")

    def _inequality(self, inequality: Inequality, points: Points) -> None:
        """It must hold wherever the likelihood is positive; or at θ̂, if it is about a derivative."""
        self._is_checked = True
        is_whole = len(points.index) == len(self.task.points(self.key).index)
        if inequality.holds(allowed_points(self.task.model, points) if is_whole else points).all():
            return
        if inequality.left.is_explicit or not inequality.holds(points.at(points.known["theta_hat"])).all():
            raise Slip(f"{inequality} does not always hold.")


def _cut(claim: str) -> tuple[list[str], list[str]]:
    pieces = split_outside_brackets(RELATION, claim, keep=True)
    if len(pieces) > 2 * _MOST_SIDES:
        raise UserError(f"{quoted(claim)} has more than {_MOST_SIDES} sides. Put each step on its own line.")
    return pieces[::2], pieces[1::2]
