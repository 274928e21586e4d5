"""What the calculators of 2×2 tables share."""
