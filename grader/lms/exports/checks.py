from grader.lms.checks import *  # noqa: F403  # FORWARD
