"""Getting a rig ready: the console's Set-up, calibration on a server, and `doctor`."""
