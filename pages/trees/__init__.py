"""Decision trees: the lessons."""
