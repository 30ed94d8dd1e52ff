"""The parts of the lesson on self-organising maps."""
