from grader.submission.layout import *  # noqa: F403  # FORWARD
