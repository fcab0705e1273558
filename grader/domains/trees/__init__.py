"""Searches of generated game trees, judged by what the leaves that they read prove."""

KINDS = {"tree": "authoring.kind:GameTrees"}
