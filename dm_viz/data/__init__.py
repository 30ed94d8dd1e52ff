"""The kinds of data, the examples, and their preparation for a run."""
