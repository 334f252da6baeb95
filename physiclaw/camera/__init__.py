"""Fresh frames from a webcam."""
