"""From a lost point to a small example and a name. Standard library only: the kit runs it."""
