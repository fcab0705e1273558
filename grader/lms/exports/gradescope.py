from grader.lms.gradescope.results import *  # noqa: F403  # FORWARD
