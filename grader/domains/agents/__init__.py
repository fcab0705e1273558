"""Agents that are graded by play: the referee, its opponents, and the verdict on a match."""

KINDS = {"agent": "authoring.kind:Agent"}
