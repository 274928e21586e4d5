"""The kinds of answer that an exercise can ask for, and how each is marked. Every answer is one string of text."""

from tui_infer.course.answers.blanks import Blanks
from tui_infer.course.answers.calculated import Carry, Trap
from tui_infer.course.answers.formula import Formula
from tui_infer.course.answers.interval import Interval
from tui_infer.course.answers.lettered import Choice, Option, Order
from tui_infer.course.answers.number import Number
from tui_infer.course.answers.open_ended import Prose, Task
from tui_infer.course.answers.proof import Proof
from tui_infer.course.answers.proof_steps import FalseStep, TrueStep, formulas_in
from tui_infer.course.answers.question import Judgement, Mark, Question, Standing, Step, Verdict, WorkingLine
from tui_infer.course.answers.working import mark_working, split_working

__all__ = [
    "Blanks",
    "Carry",
    "Choice",
    "FalseStep",
    "Formula",
    "Interval",
    "Judgement",
    "Mark",
    "Number",
    "Option",
    "Order",
    "Proof",
    "Prose",
    "Question",
    "Standing",
    "Step",
    "Task",
    "Trap",
    "TrueStep",
    "Verdict",
    "WorkingLine",
    "formulas_in",
    "mark_working",
    "split_working",
]
