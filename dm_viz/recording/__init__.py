"""From a request to a finished run, and from that to the one JSON value that the player plays."""
