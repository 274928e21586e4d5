"""From the fields of `mixed` to a fit: the two designs on the same rows, and the models that cannot be fitted."""

from dataclasses import dataclass

from tui_infer.calculators.formula_models.coefficients import check_rows
from tui_infer.calculators.formula_models.nesting import AGAINST, Rival, read_designs
from tui_infer.core.arrays import Mask
from tui_infer.core.mixed import Groups, MixedFit, fit_mixed
from tui_infer.errors import UserError, laid_at, quoted
from tui_infer.inputs.formulas import (
    Design,
    among_levels,
    build_design,
    has_random_term,
    read_random_term,
    split_formula,
)
from tui_infer.inputs.tables import DataTable, Factor

MOST_EFFECTS = 6  # in a group. Their covariance then has 21 parameters


@dataclass(frozen=True)
class MixedRival:
    """The model of `against`, on the same rows and groups."""

    fixed: Rival
    random: Design | None
    correlated: bool


@dataclass(frozen=True)
class MixedModel:
    design: Design
    random: Design
    group: str
    factor: Factor
    fit: MixedFit
    rival: MixedRival | None


def read_mixed_model(data: DataTable, formula: str, restricted: bool, against: str | None) -> MixedModel:
    left, right = split_formula(formula)
    with laid_at("formula"):
        term = read_random_term(right)
        group = data.resolve(term.group)
    other = None
    if against is not None:
        other_left, _, other_right = against.rpartition("~")
        with laid_at(AGAINST.name, always=True):
            if has_random_term(other_right):
                other = read_random_term(other_right)
                against = f"{other_left} ~ {other.fixed}"
                if data.resolve(other.group) != group:
                    raise UserError(f"its groups are {quoted(other.group)}. Use the formula's, {quoted(group)}.")

    def build(text: str, present: Mask | None, takes_offset: bool = True) -> Design:
        return build_design(text, data, [group], present, takes_offset=takes_offset)

    design, fixed = read_designs(build, f"{left} ~ {term.fixed}", against)
    random = build(f"{left} ~ {term.effects}", design.kept, False)
    if random.left_out > design.left_out:
        design, fixed = read_designs(build, f"{left} ~ {term.fixed}", against, random.kept)
    with laid_at(AGAINST.name, always=True):
        effects = build(f"{left} ~ {other.effects}", design.kept, False) if other else None
    rival = MixedRival(fixed, effects, not other or other.correlated) if fixed else None
    factor = among_levels(data.factor(group), design.kept)
    if len(factor.levels) < 2:
        fault = f"{quoted(group)} is {quoted(factor.levels[0])} in every row used, and one group shows no variance."
        raise UserError(f"{fault} Give at least 2 groups, or use regression.", "formula")
    if len(random.names) > MOST_EFFECTS:
        fault = f"it gives each group {len(random.names):,} random effects, and the limit is {MOST_EFFECTS}."
        raise UserError(f"{fault} The grouping column goes after the bar, as in (1 | {group}).", "formula")
    if not random.matrix.any():
        raise UserError(f"{quoted(random.names[0])} is 0 in every row, so it can have no random effect.", "formula")
    check_rows(design, min(design.matrix.shape) * bool(design.matrix.any()), spare=True)
    groups = Groups(design.matrix, design.net_response, random.matrix, factor.codes)
    _check_groups(groups, random, group)
    return MixedModel(design, random, group, factor, fit_mixed(groups, restricted, term.correlated), rival)


def _check_groups(groups: Groups, random: Design, group: str) -> None:
    if aliased := groups.random_basis.aliased:
        fault = f"{quoted(random.names[aliased[0]])} is a linear combination of the random effects before it."
        raise UserError(f"{fault} Leave it out.", "formula")
    if groups.count == groups.rows:
        fault = f"each {group} has one row, so the variance between groups cannot be told from that within them."
        raise UserError(f"{fault} Give at least 2 rows in some groups, or use regression.", "formula")
    if groups.within_df < 1:
        fault = f"each {group}'s own effects can fit its rows exactly, which leaves nothing to identify the residual"
        cure = f"Give at least {groups.q + 1} rows in more of the groups, or use fewer terms."
        raise UserError(f"{fault} variance. {cure}", "formula")
    if groups.exact:
        fault = f"the model fits {random.response_name} exactly within each {group}, so the likelihood has no maximum."
        raise UserError(f"{fault} Use regression, with one row for each group.", "formula")
