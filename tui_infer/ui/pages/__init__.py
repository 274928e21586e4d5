"""The pages of a lesson or a review."""
