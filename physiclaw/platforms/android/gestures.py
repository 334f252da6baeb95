"""The system's gestures. None has been tried on a real phone."""

from __future__ import annotations

from physiclaw.gestures import Press, Swipe
from physiclaw.listing import ScreenPoint

# At the very edge. Further in, a browser gives the touch to a tab that lies near.
_HANDLE = ScreenPoint(0.5, 0.996)

# A stroke that lasts 0.35 s may be taken for a hold, and a plotter is slow to start, so the first
# is only 5 mm long. Some launchers want the second.
HOME = Swipe(_HANDLE, ScreenPoint(0.5, 0.964), "fast")
LONG_HOME = Swipe(_HANDLE, ScreenPoint(0.5, 0.6), "fast")
RECENTS = Swipe(_HANDLE, ScreenPoint(0.5, 0.75), "medium", (0, 0.7))
THROW_CARD = Swipe(ScreenPoint(0.5, 0.5), ScreenPoint(0.5, 0.1), "fast")
# Above the cards of recents. Most launchers have nothing there either.
BESIDE_CARDS = Press(ScreenPoint(0.3, 0.07))
# It is too short to delete a row, if the system does not take it.
BACK = Swipe(ScreenPoint(0.015, 0.56), ScreenPoint(0.35, 0.56), "medium")
NEXT_PAGE = Swipe(ScreenPoint(0.85, 0.7), ScreenPoint(0.15, 0.7), "fast")
PREVIOUS_PAGE = Swipe(NEXT_PAGE.end, NEXT_PAGE.at, "fast")
# On the launcher it opens the drawer, and on the lock screen it brings up the pad.
UP = Swipe(ScreenPoint(0.5, 0.72), ScreenPoint(0.5, 0.25), "fast")
# Most makers want two taps. The place is clear of the pad's keys.
WAKE = Press(ScreenPoint(0.5, 0.2), "double_tap")
