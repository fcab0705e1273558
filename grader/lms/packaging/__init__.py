from grader.lms import hosted as hosted  # FORWARD
from grader.lms import prairielearn as prairielearn  # FORWARD
