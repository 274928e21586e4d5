"""The statistics: arrays and functions in, frozen results out."""
