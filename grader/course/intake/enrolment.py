from grader.lms.people import identities as identities  # FORWARD
