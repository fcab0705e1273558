"""A tournament between the agents of a graded class. It changes no grade."""
