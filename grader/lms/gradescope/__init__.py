"""Gradescope. `autograder` and `results` run from an archive, and must not import `staff`."""
