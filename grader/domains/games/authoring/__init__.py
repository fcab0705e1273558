"""Choosing positions, solving them, and modelling the students who play them."""
