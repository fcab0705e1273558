from grader.submission.modules import *  # noqa: F403  # FORWARD
