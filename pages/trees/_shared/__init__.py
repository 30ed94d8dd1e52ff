"""The one view that all the tree lessons use, and their shared settings and exercises."""
