"""Results in the formats that gradebooks, CI servers and similarity checkers read."""
