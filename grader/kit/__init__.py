"""The student kit, and the self-contained archive that the platforms' packages share with it.

`check`, `frozen`, `portability` and `versions` run from the archive, with nothing installed. The
rest builds it, on the instructor's machine.
"""
