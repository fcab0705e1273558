"""Running a course's tests under pytest, in the child and in the process that lists them."""
