"""A course's existing pytest or unittest files, run against the student's module."""

KINDS = {"pytest": "authoring.kind:CourseTests"}
