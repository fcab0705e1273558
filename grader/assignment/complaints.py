from grader.assignment.settings import *  # noqa: F403  # FORWARD
