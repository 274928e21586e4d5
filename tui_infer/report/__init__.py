"""Results and plots as data, and their rendering as lines of text."""
