"""An evaluation function for Connect Four."""
