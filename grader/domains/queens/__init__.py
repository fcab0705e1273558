"""N-Queens with fixed queens: by backtracking, by counting, and by local search."""

KINDS = {
    "queens": "authoring.kinds:Queens",
    "queens_local": "authoring.kinds:LocalSearch",
}
