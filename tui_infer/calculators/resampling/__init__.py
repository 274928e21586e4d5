"""What the bootstrap and the permutation test need of text and of reports."""
