"""Each module named after an LMS has `read(path) -> Gradebook` for its export of grades."""
