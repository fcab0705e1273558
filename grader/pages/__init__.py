"""Pages and terminal text, rendered from results alone. Standard library and Jinja2 only."""
