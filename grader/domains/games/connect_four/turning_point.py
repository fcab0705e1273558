from grader.domains.games.connect_four.judge import turning_point as turning_point  # FORWARD
