from grader.lms.canvas import download as canvas  # FORWARD

__all__ = ["canvas"]  # FORWARD
