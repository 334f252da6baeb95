"""Operate a real, unmodified phone with a camera and a pen-plotter arm.

The names in `__all__` are the Python interface. Everything in the sub-modules is internal.
"""

from physiclaw.client import Client, connect
from physiclaw.control.result import Result
from physiclaw.errors import PhysiclawError
from physiclaw.listing import Box, Diff, Element, Listing

__all__ = ["Box", "Client", "Diff", "Element", "Listing", "PhysiclawError", "Result", "connect"]
