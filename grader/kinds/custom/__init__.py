"""An instructor's own task, written against `grader.custom`."""
