"""A request for a run: its settings, its data made ready, and its link. Nothing here knows a particular lesson."""
