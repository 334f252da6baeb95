"""The twin: a controller, a gantry, a camera and a phone, all beneath the real drivers."""
