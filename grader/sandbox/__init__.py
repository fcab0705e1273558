"""Running students' code in a confined process that holds no answers. See docs/sandbox.md.

A worker starts one clean server (`launcher`), which forks a child per submission. A `Session`
sends the child its program and cases, answers its questions, and replaces it when it dies.
The code that runs in the server and its children is in `child`.

"""
