"""Making trees, solving them, and modelling the searches of them."""
