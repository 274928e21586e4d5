"""Credible limits, for any law that gives its quantiles."""

from abc import ABC, abstractmethod


class EqualTailed(ABC):
    @abstractmethod
    def quantile(self, p: float) -> float: ...

    def interval(self, level: float = 0.95) -> tuple[float, float]:
        """The limits that leave the same probability on each side."""
        return self.quantile((1 - level) / 2), self.quantile((1 + level) / 2)
