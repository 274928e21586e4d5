"""The commands that open the tutor or read the learner's progress."""

import click

from tui_infer.cli.options import Options


def open_tutor(options: Options, where: str, name: str = "") -> None:
    raise NotImplementedError


learn, review, progress = (click.Command(name) for name in ("learn", "review", "progress"))
