"""All that the lessons share."""
