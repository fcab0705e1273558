from grader.pages.dashboard import folded as folded  # FORWARD
