"""One module per kind of picture, named in `Picture.painter`. Each has two functions:

html(data) -> str   a self-contained fragment, made by `grader.feedback.rendering.render`
text(data) -> str   the same for a terminal
"""
