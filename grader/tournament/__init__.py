"""A tournament between the agents of a graded class. It changes no grade."""

import os

# The matrices are small. On a busy machine, threads that share them mostly wait for each other.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
