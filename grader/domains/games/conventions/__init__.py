"""How the functions of each game's assignments are called."""
