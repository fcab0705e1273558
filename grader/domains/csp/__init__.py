"""Constraint satisfaction: arc consistency, the ordering heuristics and backtracking."""

KINDS = {
    "csp": "authoring.kinds:Constraints",
    "colouring": "authoring.colouring:MapColouring",
    "sudoku": "authoring.sudoku:Sudoku",
    "crossword": "authoring.kinds:Crosswords",
}
