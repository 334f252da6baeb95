"""Millimetres to G-code to serial: the only code that can move anything."""
