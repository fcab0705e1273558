from grader.lms.canvas.push import reference_to as reference_to  # FORWARD
