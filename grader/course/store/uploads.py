from grader.course.store.folder import *  # noqa: F403  # FORWARD
