"""The parts of `mixed`."""
