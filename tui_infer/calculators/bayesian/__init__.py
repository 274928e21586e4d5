"""The parts of the `bayes` calculator."""
