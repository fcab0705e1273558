"""How a search is called under each `interface` of assignment.toml."""
