"""Layout and drawing."""
