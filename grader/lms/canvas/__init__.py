"""Canvas by its REST API. Only `transport` and `service` need the optional `canvasapi`."""
