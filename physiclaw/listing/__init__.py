"""What is on a screen: the vocabulary of everything else."""

from physiclaw.listing.box import Box, Rect, ScreenPoint
from physiclaw.listing.diff import STATUS_BAR, Diff
from physiclaw.listing.element import Element, quote
from physiclaw.listing.listing import Listing

__all__ = ["STATUS_BAR", "Box", "Diff", "Element", "Listing", "Rect", "ScreenPoint", "quote"]
