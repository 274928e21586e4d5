"""From the fields of `mixed` to a fit: the two designs on the same rows, and the models that cannot be fitted."""

from dataclasses import dataclass

from tui_infer.calculators.formula_models.coefficients import check_rows
from tui_infer.core.arrays import Mask
from tui_infer.core.mixed import Groups, MixedFit, fit_mixed
from tui_infer.errors import UserError, laid_at, quoted
from tui_infer.inputs.formulas import Design, among_levels, build_design, read_random_term, split_formula
from tui_infer.inputs.tables import DataTable, Factor

MOST_EFFECTS = 6  # in a group. Their covariance then has 21 parameters


@dataclass(frozen=True)
class MixedModel:
    design: Design
    random: Design
    group: str
    factor: Factor
    fit: MixedFit


def read_mixed_model(data: DataTable, formula: str, restricted: bool) -> MixedModel:
    left, right = split_formula(formula)
    with laid_at("formula"):
        term = read_random_term(right)
        group = data.resolve(term.group)

    def build(terms: str, present: Mask | None, takes_offset: bool) -> Design:
        return build_design(f"{left} ~ {terms}", data, [group], present, takes_offset=takes_offset)

    design = build(term.fixed, None, True)
    random = build(term.effects, design.kept, False)
    if random.left_out > design.left_out:
        design = build(term.fixed, random.kept, True)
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
    return MixedModel(design, random, group, factor, fit_mixed(groups, restricted, term.correlated))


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
