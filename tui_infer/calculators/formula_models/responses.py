"""Reading a response as a number of successes, and refusing the responses that a family cannot have."""

import numpy as np

from tui_infer.core.arrays import Array, Mask
from tui_infer.errors import UserError, quoted
from tui_infer.inputs.formulas import Design
from tui_infer.report.model import Notice

_ROUNDED = 1e-6  # a proportion given to six places stands for the nearest whole count


def successes(design: Design, trials: Array, grouped: bool, whole: bool) -> Array:
    """The response as counts. With trials, fractions from 0 to 1 can only be proportions.

    `whole` says that the trials must be whole numbers.
    """
    y = design.response
    if _labels_outcomes(design, trials):
        raise UserError(_not_successes(design), "trials")
    if whole and (fractional := trials % 1 != 0).any():
        raise UserError(f"{trials[fractional][0]:g} is not a whole number. Correct it, or use quasibinomial.", "trials")
    refuse_rows(design, y < 0, "but successes cannot be negative. Code failure as 0 and success as 1.")
    if grouped and y.max() <= 1 and (y % 1 != 0).any():
        counts = y * trials
        return np.where(np.abs(counts - np.rint(counts)) < _ROUNDED * trials, np.rint(counts), counts)
    cure = "more than its trials. Correct one of them." if grouped else "not 0 or 1. Recode it, or give the trials."
    refuse_rows(design, y > trials, f"which is {cure}", "trials" if grouped else "formula")
    return y


def _could_be_labels(design: Design, trials: Array) -> bool:
    """Whether a 1 might stand for all of a row's trials, and not for one of them."""
    y = design.response
    return bool(((y == 0) | (y == 1)).all() and (trials[y == 1] != 1).any())


def _labels_outcomes(design: Design, trials: Array) -> bool:
    """Whether the trials are the frequencies of outcomes: those are words, or 0 and 1 at the same predictors."""
    if design.response_levels:
        return bool((trials != 1).any())
    if not (_could_be_labels(design, trials) and np.ptp(trials)):
        return False
    failures, successes = ({row.tobytes() for row in design.matrix[design.response == y]} for y in (0, 1))
    return not failures.isdisjoint(successes)


def _not_successes(design: Design) -> str:
    name = design.response_name
    cure = (
        "If the trials say how often each row occurred, give them as glm's frequency, or give one row for each group, "
        "with its successes as the response and its total as the trials."
    )
    if design.response_levels:
        return f"{quoted(name)} is in words, but with trials the response is a number of successes. {cure}"
    return (
        f"{quoted(name)} is only 0 or 1, so it may name an outcome and not count successes. {cure} If it does count "
        f"them, divide it by the trials in the formula, as in I({name}/n)."
    )


def doubtful_counts(design: Design, trials: Array) -> list[Notice]:
    """The warning, if one is due, that says how a response of 0 and 1 was read beside its trials."""
    if not _could_be_labels(design, trials):
        return []
    name = design.response_name
    message = (
        f"{quoted(name)} is only 0 or 1, and each 1 is read as one success among that row's trials. If it means that "
        f"all of them succeeded, multiply it by the trials in the formula, as in I({name}*n)."
    )
    return [Notice(code="single-successes", message=message)]


def refuse_rows(design: Design, bad: Mask, why: str, field: str = "formula") -> None:
    """Refuse the first of the `bad` responses, if there are any."""
    if bad.any():
        first = int(bad.argmax())
        row = design.row_numbers[first]
        raise UserError(f"{quoted(design.response_name)} is {design.response[first]:.15g} in row {row:,}, {why}", field)
