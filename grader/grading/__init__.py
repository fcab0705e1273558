"""Running, scoring and verifying: the same for every kind of task."""
