"""The views, settings and exercises that the ensemble lessons share."""
