"""What runs on the twin's phone."""
