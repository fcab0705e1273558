"""Tic-tac-toe in the CS50 convention: the student writes the rules too, a function a task."""
