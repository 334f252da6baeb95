"""What is on a screen: the vocabulary of everything else."""

from physiclaw.listing.box import MIDDLE, Box, Rect, ScreenPoint
from physiclaw.listing.diff import Diff
from physiclaw.listing.element import Element, quote
from physiclaw.listing.layout import PHONE, Layout
from physiclaw.listing.listing import Listing, Screen

__all__ = [
    "MIDDLE", "PHONE", "Box", "Diff", "Element", "Layout", "Listing", "Rect", "Screen",
    "ScreenPoint", "quote",
]  # fmt: skip
