"""The parts of the lesson on AGNES."""
