"""The parts of the lesson on DBSCAN."""
