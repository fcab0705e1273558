"""The student kit, and the self-contained archive that the platforms' packages share with it.

building, archive, contents, freezing, writing   run on the instructor's machine
check, frozen, portability, versions             run from the archive, with nothing installed
"""
