"""How the Apriori lesson is drawn, explained and asked."""
