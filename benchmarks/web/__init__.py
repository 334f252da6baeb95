"""Apps that we did not write, and what is needed to show them on the twin."""
