"""Autograders and workflows for other platforms. See docs/platforms.md.

`layouts` lays each package out from `templates`, on the instructor's machine. The module named
after a platform is the `main` of its archive, and runs there with nothing installed.
"""
