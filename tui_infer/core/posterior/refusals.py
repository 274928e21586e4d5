"""The two ways in which there can be no posterior."""

from tui_infer.errors import UserError


class ImproperError(UserError):
    """Prior × likelihood has no finite integral."""

    def __init__(self, where: str) -> None:
        message = f"the posterior is improper: prior × likelihood has an infinite integral {where}."
        super().__init__(f"{message} Give a proper prior that falls away faster there, or more data.", "prior")


class ImpossibleError(UserError):
    """Prior × likelihood is 0 everywhere."""

    def __init__(self) -> None:
        message = "the data are impossible at every value that the prior allows."
        super().__init__(f"{message} Widen the prior, or check the data.", "prior")
