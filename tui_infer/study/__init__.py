"""A learner's way through a lesson or a review, and the progress store. Front ends only show and ask."""
