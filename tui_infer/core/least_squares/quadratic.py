"""Estimates that are normal about the truth, with a covariance estimated apart, as a `Fit`.

A function's set holds the values that it takes where the quadratic form is at most t². That is the t interval of a
linear function, and Fieller's set of a ratio.
"""

from abc import abstractmethod
from functools import cached_property

import numpy as np

from tui_infer.core.arrays import Array
from tui_infer.core.model import Fit, Interest
from tui_infer.core.numerics import Smooth


class QuadraticFit(Fit):
    """A point u stands for `estimate` + `to_parameters` @ u, so that the log likelihood is −|u|²/2."""

    estimate: Array

    @property
    @abstractmethod
    def to_parameters(self) -> Array:
        """A root of the estimates' covariance."""

    @cached_property
    def theta(self) -> Array:  # type: ignore[override]
        return np.zeros(len(self.estimate))

    @cached_property
    def objective(self) -> Smooth:
        size = len(self.estimate)
        return Smooth(lambda u: -np.vecdot(u, u) / 2, lambda u: (-u, np.tile(np.eye(size), (len(u), 1, 1))), size, size)

    @property
    def parameters(self) -> Array:
        return self.estimate

    @property
    def unimodal(self) -> bool:
        return True

    def focus(self, interest: Interest, fall: float) -> tuple[Fit, Interest]:
        columns = list(interest.involves)
        return self, interest.through(self.to_parameters[columns], self.estimate[columns])
