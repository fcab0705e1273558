"""CS50's tic-tac-toe: a function for each rule, and a search that returns only its move."""
