"""The parts of a proof as lines."""

from collections.abc import Iterable

from tui_infer.course.answers import FalseStep, Proof
from tui_infer.course.answers.proof_steps import Pick
from tui_infer.report.lines import Line, Paper, Span, Style, stacked
from tui_infer.report.prose import inline, sentence

TO_PICK = "Steps to pick from, some of them false"


def offer_lines(proof: Proof, paper: Paper, letters: Iterable[str] | None = None) -> list[Line]:
    """The conditions, and the steps to pick from."""
    conditions = [line for number, text in proof.numbered for line in paper.wrap(inline(text), f"  {number}) ")]
    steps = step_lines(proof, map(Pick, proof.by_letter if letters is None else letters), paper)
    return stacked(
        _headed("Conditions to cite, if given" if steps else "Conditions", conditions, paper),
        _headed(TO_PICK, steps, paper),
    )


def step_lines(proof: Proof, picks: Iterable[Pick], paper: Paper) -> list[Line]:
    return [line for pick in picks for line in paper.wrap(inline(proof.as_filled(pick)), f"  {pick.letter}) ")]


def credit_lines(proof: Proof, text: str, paper: Paper) -> list[Line]:
    """A proof that was handed in, with what each step earns."""
    lines: list[Line] = []
    credits = list(proof.credits(text))
    for pick, share, why in credits:
        sign = " " if paper.plain or paper.ascii else "✓" if share == 1 else "½" if share > 0 else "✗"
        style: Style = "right" if share == 1 else "warning" if share > 0 else "wrong"
        first, *rest = paper.wrap(inline(proof.as_filled(pick)), f"{sign} {pick.letter}) ")
        lines += [[Span(first[0].text, style), *first[1:]], *rest, *paper.wrap(sentence(why, "faint"), " " * 5)]
    missing = len(proof.true_steps) - sum(each.share >= 0 for each in credits)
    lack = f"{missing} of the {len(proof.true_steps)} true steps {'is' if missing == 1 else 'are'} missing."
    return [*lines, *(paper.say(lack, "warning", "  ") if missing else [])]


def key_lines(proof: Proof, paper: Paper) -> list[Line]:
    """The proof in full, and the answer that gives it."""
    answer = paper.wrap([Span("Answer: ", "strong"), Span(proof.model_answer(), "code")])
    return stacked(step_lines(proof, proof.model_picks, paper), false_step_lines(proof, paper), answer)


def false_step_lines(proof: Proof, paper: Paper) -> list[Line]:
    lines: list[Line] = []
    for letter, step in proof.by_letter.items():
        if isinstance(step, FalseStep):
            lines += paper.wrap(inline(proof.as_filled(Pick(letter)), "faint"), f"  {letter}) ")
            lines += paper.wrap(sentence(step.why), "     ")
    return _headed("The false steps", lines, paper)


def _headed(heading: str, lines: list[Line], paper: Paper) -> list[Line]:
    return [*paper.say(heading, "strong"), *lines] if lines else []
