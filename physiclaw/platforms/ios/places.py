"""Where iOS puts things, in fractions of the screen."""

from physiclaw.listing import STATUS_BAR, Rect

# An app's title bar ends here, and its tab bar or toolbar begins there (ios_contacts_list).
TITLE_BAR, BOTTOM_BAR = 0.13, 0.88
# The status bar's clock (home_dock_ios18). The lock screen has none (lock_screen_ios26).
CLOCK = Rect(0, 0, 0.33, STATUS_BAR)
BATTERY = Rect(0.79, 0.012, 0.94, STATUS_BAR - 0.004)
# Where the word on the home screen's Search button stands (home_dock_four_icons).
SEARCH_BUTTON = Rect(0.45, 0.81, 0.56, 0.845)
# Between these columns a stroke meets neither the system's edges nor AssistiveTouch.
CLEAR_COLUMNS = 0.21, 0.79
# A field's menu stands within this of it.
MENU_REACH = 0.13
# A Shortcut's banner comes down to here, and below the other the glass has round corners.
BANNER, ROUND_CORNERS = 0.13, 0.88
# Height over width. Those with a Home button have 1.78, and the others 2.16.
LEAST_ASPECT = 1.95
