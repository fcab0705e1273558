"""Solvers to read beside a textbook, and models of known mistakes. Private to the grader.

state   a position in a game
move    what leads from a state to one of its children
ply     one move by one player; depth counts plies
value   MAX's payoff under best play, whoever is to move

Among equally good moves every solver returns the first.
"""
