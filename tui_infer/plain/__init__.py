"""The line-by-line tutor, for screen readers and dumb terminals. It never moves the cursor."""
