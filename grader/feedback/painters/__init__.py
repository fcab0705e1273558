"""One module per kind of picture, named in `Picture.painter`. Each has two functions:

html(data) -> str   a self-contained fragment, made by `grader.feedback.rendering.render`
text(data) -> str   the same for a terminal

A fragment is a `<figure>`, with no script and no `id`, as a page can hold several. It takes its
colours from the variables --ink, --paper, --muted, --line, --good, --bad and --accent, so that it
follows dark mode and print, and never says anything by colour alone.
"""
