"""Constraint satisfaction: arc consistency, the ordering heuristics and backtracking."""

KINDS = {"csp": "authoring.kinds:Constraints", "crossword": "authoring.kinds:Crosswords"}
