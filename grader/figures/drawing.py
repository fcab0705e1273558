from grader.figures.templating import render as render  # FORWARD
