"""How the naive Bayes lesson is drawn, explained and asked."""
