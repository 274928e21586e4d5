"""What the calculators that fit a model formula share."""
