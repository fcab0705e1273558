from grader.domains.trees.authoring.cases import solve as solve  # FORWARD
