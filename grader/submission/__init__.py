"""From the files that a student handed in to the program that is run."""
