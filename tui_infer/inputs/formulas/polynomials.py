"""The columns of poly(x, degree)."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from tui_infer.core.arrays import Array


@dataclass(frozen=True)
class OrthogonalPolynomials:
    """Of degree 1 and up, orthonormal over the rows, by Stieltjes's recurrence (Kennedy and Gentle, 1980, §8.2).

    With q₀ = 1/b₀, bₖ₊₁qₖ₊₁ = (z − aₖ)qₖ − bₖqₖ₋₁, where z is x moved onto [−1, 1] so that no power overflows.
    """

    middle: float
    half_range: float
    a: tuple[float, ...]
    b: tuple[float, ...]

    @classmethod
    def over(cls, x: Array, frequency: Array | None, degree: int) -> Self:
        """`x` has more than `degree` different values."""
        middle, half_range = x.max() / 2 + x.min() / 2, x.max() / 2 - x.min() / 2
        z, weights = (x - middle) / half_range, np.ones(len(x)) if frequency is None else frequency
        a, b = [], [float(np.sqrt(weights.sum()))]
        before, last = np.zeros(len(x)), np.full(len(x), 1 / b[0])
        for _ in range(degree):
            a.append(float(weights @ (z * last**2)))
            following = (z - a[-1]) * last - b[-1] * before
            b.append(float(np.sqrt(weights @ following**2)))
            before, last = last, following / b[-1]
        return cls(middle, half_range, tuple(a), tuple(b))

    def __call__(self, x: Array) -> Array:
        """The polynomials run along a new last axis."""
        z = (x - self.middle) / self.half_range
        columns = [np.zeros_like(z), np.full_like(z, 1 / self.b[0])]
        for a, b, next_b in zip(self.a, self.b, self.b[1:], strict=False):
            columns.append(((z - a) * columns[-1] - b * columns[-2]) / next_b)
        return np.stack(columns[2:], axis=-1)


def powers(degree: int, x: Array) -> Array:
    with np.errstate(over="ignore"):
        return x[..., None] ** np.arange(1, degree + 1)
