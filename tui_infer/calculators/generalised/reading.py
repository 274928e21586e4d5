"""From the fields of `glm` and `gee` to a model, and the responses and sizes that a family refuses."""

from collections.abc import Sequence

import numpy as np

from tui_infer.calculators.formula_models.coefficients import (
    check_rows,
)
from tui_infer.calculators.formula_models.nesting import read_designs
from tui_infer.calculators.formula_models.responses import refuse_rows, successes
from tui_infer.calculators.formula_models.sizes import SizeField, Sizes
from tui_infer.calculators.generalised.study import Study, whole_offset
from tui_infer.core.arrays import Array, Mask
from tui_infer.core.glm import (
    CLOGLOG,
    FAMILIES,
    GAMMA,
    IDENTITY,
    LINKS,
    NEGATIVE_BINOMIAL,
    Family,
    Glm,
    Link,
    linear_model,
    negative_binomial_model,
)
from tui_infer.errors import UserError, quoted
from tui_infer.inputs.fields import EVENT, Select
from tui_infer.inputs.formulas import Design, build_design
from tui_infer.inputs.tables import DataTable

FAMILY = Select("family", "how the variance depends on the mean", options=tuple(FAMILIES), default="gaussian")
MODEL_FIELDS = (
    Select(
        "link",
        "the function of the mean that is linear; blank is canonical",
        options=tuple(LINKS),
        optional=True,
        rare=True,
    ),
    SizeField("trials", "each row's number of trials, if not 1: a column or a number", optional=True),
    SizeField("exposure", "what each row's mean is proportional to, such as time at risk", optional=True),
    EVENT,
)


def read_study(
    data: DataTable,
    formula: str,
    family_name: str,
    link_name: str | None,
    trials: Sizes | None,
    exposure: Sizes | None,
    also: Sequence[str] = (),
    *,
    event: str | None = None,
    against: str | None = None,
) -> Study:
    """`also` names other columns that a row needs if it is to be used."""
    family = NEGATIVE_BINOMIAL if family_name == NEGATIVE_BINOMIAL.name else FAMILIES[family_name]
    link = _link(family, link_name)
    given = _sizes(family, link, trials, exposure)
    also = [*also, *(column for each in given for column in each.columns)]

    def build(text: str, present: Mask | None) -> Design:
        return build_design(text, data, also, present, event=event, takes_offset=True)

    present = np.all([np.ones(data.rows, bool), *(~np.isnan(each.values) for each in given)], axis=0)
    (design, rival), empty = read_designs(build, formula, against, present), {}
    for each in given:
        if (zero := each.values[design.kept] == 0).any():
            refuse_rows(design, zero & (design.response != 0), f"which is impossible with {each.field} 0.", each.field)
            empty[each.field] = int(zero.sum())
            design, rival = read_designs(build, formula, against, design.kept & (each.values > 0))
    in_offset = exposure is not None and (link is CLOGLOG or family is NEGATIVE_BINOMIAL)
    sized = trials or (None if in_offset else exposure)
    sizes = sized.values[design.kept] if sized else np.ones(len(design.response))
    exposure = exposure and exposure._replace(values=exposure.values[design.kept])
    totals, offset = _totals(design, family, link, sizes, trials is not None), whole_offset(design, exposure, in_offset)
    model: Glm
    if family is NEGATIVE_BINOMIAL:
        model = negative_binomial_model(design.matrix, totals, offset, design.frequency)
    else:
        model = linear_model(design.matrix, totals, family, link, sizes, offset, design.frequency).about_origin()
    check_rows(design, len(model.basis.kept), spare=family.free_dispersion or family is NEGATIVE_BINOMIAL)
    return Study(design, model, sizes, sized.field if sized else "", empty, exposure, rival)


def _totals(design: Design, family: Family, link: Link, sizes: Array, grouped: bool) -> Array:
    """The response, unless it is one that the family cannot have."""
    totals = design.response
    if family.means == (0, 1):
        totals = successes(design, sizes, grouped, not family.free_dispersion)
    elif family is GAMMA:
        others = "gaussian" + " or quasipoisson" * bool(totals.min() == 0)
        refuse_rows(design, totals <= 0, f"but a gamma response is positive. Try {others}.")
    elif family.means[0] == 0:
        refuse_rows(design, totals < 0, "but a count cannot be negative. Correct it, or use gaussian.")
    elif link is not IDENTITY and totals.max() < 0:
        refuse_rows(
            design, totals < 0, f"but the {link.name} link gives positive means. Model I(-{design.response_name})."
        )
    if not family.free_dispersion:
        quasi = "quasibinomial" if family.means == (0, 1) else "quasipoisson"
        refuse_rows(design, totals % 1 != 0, f"which is not a whole number. Give counts, or use {quasi}.")
    if family is NEGATIVE_BINOMIAL and not totals.any():
        raise UserError("every count is 0, so nothing shows how they vary. Use poisson.", "family")
    return totals


def _link(family: Family, name: str | None) -> Link:
    if name is not None and LINKS[name] not in family.links:
        known = ", ".join(link.name for link in family.links)
        raise UserError(f"{quoted(name)} does not suit the {family.name} family. Choose from: {known}.", "link")
    return LINKS[name] if name else family.links[0]


def _sizes(family: Family, link: Link, trials: Sizes | None, exposure: Sizes | None) -> list[Sizes]:
    if family.means != (0, 1) and trials:
        raise UserError(f"the {family.name} family has none. Use binomial, or give these as the exposure.", "trials")
    if family.means == (0, 1) and exposure and link is not CLOGLOG:
        cure = "Use that link or poisson, or give these as the trials."
        raise UserError(f"the {family.name} family takes one only with the cloglog link. {cure}", "exposure")
    return [each for each in (trials, exposure) if each]
