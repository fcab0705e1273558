from grader.contract.convention import Convention

CustomConvention = Convention  # FORWARD
