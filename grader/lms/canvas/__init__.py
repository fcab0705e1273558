"""Canvas, by its files and by its REST API. Only `service` needs the optional `canvasapi`."""
