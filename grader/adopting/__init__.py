"""`grader adopt`: from an instructor's solution to an assignment.

materials  which of a folder's files are solutions, tests and supporting files
demo       what the solution's own demo passes to its functions, as seen in the sandbox
outline    a file's functions and globals, and who calls whom
entries    each function, with the places through which it gets its input
bundled    guesses from the bundled assignments; each domain has its own too
trials     trying the guesses, and making each that fits as strict as it can be
starter    the solution without its answers
writing    assignment.toml and the handout
adoption   all of that in turn
"""
