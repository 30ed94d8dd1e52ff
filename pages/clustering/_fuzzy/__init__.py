"""The parts of the lesson on fuzzy c-means."""
