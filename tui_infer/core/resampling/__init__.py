"""Inference by recomputing a statistic on other versions of the data."""

from tui_infer.core.resampling.jackknife import Jackknife, jackknife

__all__ = ["Jackknife", "jackknife"]
