"""The pictures that lessons share, made of a few kinds of mark."""
