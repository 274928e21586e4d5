"""The ways in which there can be no posterior to give."""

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


class UnmixedError(UserError):
    """The chains cannot be taken for draws from the posterior."""

    def __init__(self, cause: str, cure: str) -> None:
        super().__init__(f"the chains have not mixed, so there is no result: {cause}. {cure}", "prior")


def towards(name: str, bound: float) -> str:
    end = f"{bound:g}".replace("inf", "∞").replace("-", "−", bound < 0)
    return f"as {name} goes to {end}"
