"""Searching a graph for a path, and the heuristics that guide such a search."""

KINDS = {
    "graph": "authoring.search:GraphSearch",
    **dict.fromkeys(
        (f"graph with interface {name}" for name in ("dict", "list", "matrix", "edges")),
        "authoring.given:GivenGraphSearch",
    ),
    "graph with interface grid": "authoring.grids:GridSearch",
    "graph with interface puzzle": "authoring.sliding:PuzzleSearch",
    "puzzle": "authoring.heuristics:PuzzleHeuristic",
    "maze_heuristic": "authoring.heuristics:MazeHeuristic",
    "corners_problem": "authoring.mazes:CornersProblem",
    "closest_dot": "authoring.mazes:ClosestDot",
}
