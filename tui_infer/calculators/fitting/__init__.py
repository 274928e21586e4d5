"""The parts of the `fit` calculator's report."""
