"""A course's own game: its interface, its positions, and students' versions of its rules."""

KINDS = {"rules": "authoring.kind:GameRules"}
