"""What is on a screen: the vocabulary of everything else."""

from physiclaw.listing.box import Box, Rect, ScreenPoint
from physiclaw.listing.diff import PHONE_PT, STATUS_BAR, Diff
from physiclaw.listing.element import Element, quote
from physiclaw.listing.listing import Listing, Screen

__all__ = [
    "PHONE_PT",
    "STATUS_BAR",
    "Box",
    "Diff",
    "Element",
    "Listing",
    "Rect",
    "Screen",
    "ScreenPoint",
    "quote",
]
