"""One lesson for each algorithm, in a folder for each family."""
