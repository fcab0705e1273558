"""Searches from positions of a course's own game: its real rules, and our hidden evaluation."""

KINDS = {"tree with game": "authoring.course_game:CourseGameSearch"}
