from grader.course.decisions.fixes import *  # noqa: F403  # FORWARD
