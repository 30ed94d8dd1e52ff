"""The parts of the lesson on bisecting k-means."""
