"""What a kind of task provides, and what the runner and the diagnosis work from."""
