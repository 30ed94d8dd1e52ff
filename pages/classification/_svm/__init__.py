"""How the SVM lesson is drawn, explained and asked."""
