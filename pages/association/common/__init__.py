"""What this family's lessons share."""
