"""Data mining algorithms as generators that yield a step at each line that matters."""
