from tests.sandbox.programs import *  # noqa: F403  # FORWARD
