"""Judging and drawing a search."""
