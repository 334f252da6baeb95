"""The system's gestures. They are what owners of such rigs use, and none has been tried here."""

from physiclaw.gestures import Press, Swipe
from physiclaw.listing import ScreenPoint

_HOME_BAR = ScreenPoint(0.5, 0.97)

# On the home screen, this opens the App Switcher.
HOME = Swipe(_HOME_BAR, ScreenPoint(0.5, 0.22), "fast")
# iOS needs the finger to rest on the edge first, and misses a fast stroke. AssistiveTouch is at
# that edge too, and can be in the way of only one of these.
BACK = [Swipe(ScreenPoint(0.02, y), ScreenPoint(0.92, y), "slow", (0.15, 0)) for y in (0.25, 0.4)]
OPEN_SPOTLIGHT = Swipe(ScreenPoint(0.5, 0.45), ScreenPoint(0.5, 0.75))
OPEN_SWITCHER = Swipe(_HOME_BAR, ScreenPoint(0.5, 0.87), "slow", (0, 0.6))
CENTRE_NEWEST_CARD = Swipe(ScreenPoint(0.85, 0.55), ScreenPoint(0.35, 0.55))
THROW_CARD_AWAY = Swipe(ScreenPoint(0.5, 0.75), ScreenPoint(0.5, 0.02), "fast")
LEAVE_SWITCHER = Press(ScreenPoint(0.5, 0.93))
# It is clear of every key of the passcode pad.
WAKE = Press(ScreenPoint(0.5, 0.3))
