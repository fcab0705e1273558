from grader.course.decisions.sheet import *  # noqa: F403  # FORWARD
from grader.lms.people import name_key as name_key  # FORWARD
