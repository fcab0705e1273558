"""The desk: `grader review`, where staff mark work, fix typos and settle flags in a browser."""
