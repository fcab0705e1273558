"""The student kit, and the self-contained archive that the platforms' packages share with it.

`check`, `frozen` and `portability` run from the archive, with nothing installed. The other modules
build it, on the instructor's machine.
"""
