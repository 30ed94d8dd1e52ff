"""The parts of the lesson on DIANA."""
