"""Constraint satisfaction: arc consistency, the ordering heuristics and backtracking."""

KINDS = {"csp": "authoring.constraints:Constraints", "crossword": "authoring.crosswords:Crosswords"}
