"""Learning platforms: their downloads, gradebooks, feedback and packages.

Each platform has a module or a package of its name. What they share is in:

    downloads         splitting a class's download into each student's upload
    people, matching  looking people up, and finding each submission's row in a gradebook
    exporting         the summary and the safe writing of every export
    gradebooks        a gradebook's export, and the scores that are uploaded to it
    feedback          a zip of feedback pages
    packages          building an autograder or a workflow
    hosted, checks    what runs inside those, with nothing installed
"""
