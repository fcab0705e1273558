"""Searching a graph for a path, and the heuristics that guide such a search."""

KINDS = {
    "graph": "authoring.search:GraphSearch",
    "puzzle": "authoring.heuristics:PuzzleHeuristic",
    "maze_heuristic": "authoring.heuristics:MazeHeuristic",
    "corners_problem": "authoring.mazes:CornersProblem",
    "closest_dot": "authoring.mazes:ClosestDot",
}
