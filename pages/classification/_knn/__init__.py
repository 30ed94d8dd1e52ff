"""How the k-NN lesson is drawn, explained and asked."""
