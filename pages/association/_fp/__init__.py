"""How the FP-growth lesson is drawn, explained and asked."""
