"""Explaining a failure: naming the mistake, shrinking an example, and writing it up."""
