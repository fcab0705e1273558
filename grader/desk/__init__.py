"""The desk: `grader review`, where staff mark, mend and settle in a browser."""
