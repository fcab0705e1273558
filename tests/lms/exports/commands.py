from tests.lms.commands import *  # noqa: F403  # FORWARD
