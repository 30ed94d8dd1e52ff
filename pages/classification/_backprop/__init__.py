"""How the backpropagation lesson is set up, drawn and asked."""
