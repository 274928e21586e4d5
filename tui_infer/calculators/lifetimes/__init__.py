"""The parts of the calculator `survival`."""
