"""A Connect Four evaluation function: what the theory asks of it, and how well it plays."""
