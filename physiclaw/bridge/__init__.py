"""The phone's side: Shortcut uploads and the calibration page."""
