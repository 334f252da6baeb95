"""A real browser on the twin's phone."""
