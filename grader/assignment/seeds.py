from grader.assignment.loading import *  # noqa: F403  # FORWARD
