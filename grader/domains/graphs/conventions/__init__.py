"""How each kind of function is called."""
