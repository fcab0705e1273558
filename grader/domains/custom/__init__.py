"""An instructor's own task, written against `grader.custom`."""

KINDS = {"custom": "authoring:CustomProblems"}
