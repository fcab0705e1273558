"""Making an agent's matches, and trying them out for `verify`."""
