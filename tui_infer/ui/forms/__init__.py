"""Forms and their results, for calculators and experiments alike."""
