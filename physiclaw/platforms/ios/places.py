"""Where iOS puts things, in fractions of the screen."""

from physiclaw.listing import PHONE, Rect

# The status bar's clock (home_dock_ios18). The lock screen has none (lock_screen_ios26).
CLOCK = Rect(0, 0, 0.33, PHONE.status_bar)
BATTERY = Rect(0.79, 0.012, 0.94, PHONE.status_bar - 0.004)
# Where the word on the home screen's Search button stands (home_dock_four_icons).
SEARCH_BUTTON = Rect(0.45, 0.81, 0.56, 0.845)
# A field's menu stands within this of it.
MENU_REACH = 0.13
# Height over width. Those with a Home button have 1.78, and the others 2.16.
LEAST_ASPECT = 1.95
