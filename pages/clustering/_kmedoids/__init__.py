"""The parts of the lesson on k-medoids."""
