from grader.course.store.flags import *  # noqa: F403  # FORWARD
