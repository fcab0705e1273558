"""From the files that a student handed in to the program that is run.

`reading` gathers the files, `modules` finds the Python in them, `selection` chooses the ones that
the tasks name, and `layout` puts those in one folder. All of it ships in the kit.
"""
