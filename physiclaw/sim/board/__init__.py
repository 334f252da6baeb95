"""The controller board, as the three firmwares were recorded."""
