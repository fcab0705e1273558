"""Judging an evaluation function for Connect Four."""
