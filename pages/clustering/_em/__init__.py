"""The parts of the lesson on EM for a Gaussian mixture."""
