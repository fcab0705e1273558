"""Learning platforms: their downloads, gradebooks, feedback and packages."""
