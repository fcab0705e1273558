"""Searching a graph for a path, and the heuristics that guide such a search."""

KINDS = {
    "graph": "authoring.search:GraphSearch",
    "puzzle": "authoring.puzzle:PuzzleHeuristic",
    "maze_heuristic": "authoring.maze_tasks:MazeHeuristic",
    "corners_problem": "authoring.maze_tasks:CornersProblem",
    "closest_dot": "authoring.maze_tasks:ClosestDot",
}
