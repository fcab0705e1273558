from grader.sandbox.child.repairs import *  # noqa: F403  # FORWARD
from grader.sandbox.child.scanner import CELL as CELL  # FORWARD
