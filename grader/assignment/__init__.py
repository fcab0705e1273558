"""Assignments: finding one, checking its assignment.toml, and making its cases."""
