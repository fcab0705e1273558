"""The games that students' code is handed. `make starters` copies them into the starters."""
