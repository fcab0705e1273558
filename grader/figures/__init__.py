"""All layout and drawing.

`model` says what a figure is, and is all that a judge needs. `pictures` draws a result's picture
as HTML, as images or as text, and is all that a page needs.
"""
