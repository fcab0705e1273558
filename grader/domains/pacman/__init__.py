"""What the files of Berkeley's Pacman projects import. It has no kind of task of its own."""

KINDS: dict[str, str] = {}
