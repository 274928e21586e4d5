"""The parts of `regression`."""
