"""A file for each `interface` in assignment.toml, which defines `CONVENTION`."""
