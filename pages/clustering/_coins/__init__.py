"""The parts of the lesson on EM with coins."""
