"""Judging a search, explaining its faults and naming its mistakes."""
