"""The calling convention of Berkeley's multi-agent project: a driver, and modules to import."""
