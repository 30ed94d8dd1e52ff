"""What a lecturer needs beyond one run: comparisons, lectures in saved files, and addresses to hand out."""
