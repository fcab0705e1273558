"""Code that runs in the server and its children. It is sent to them, never imported from disk,
and imports only the standard library and its own modules."""
