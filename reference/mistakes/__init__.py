"""Executable models of what students write, right and wrong.

The grader names a mistake by finding the model that behaves as the student's code did, and
proves its cases by checking that they catch every model.
"""
