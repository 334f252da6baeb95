"""Find an app on the home screen, or among Spotlight's results."""

from __future__ import annotations

from dataclasses import replace

from physiclaw.listing import PHONE, Box, Element, Listing
from physiclaw.platforms.app_names import app_names

# From an app's name up to the middle of its icon (home_dock_four_icons).
_TO_ICON = 0.05
_HALF_ICON, _COLUMNS = 0.077, (0.155, 0.385, 0.615, 0.845)
# Of the screen's width: an icon's range, how far it is off its name, and a name off its column.
_ICON_WIDTHS, _OFF_NAME, _OFF_COLUMN = (0.1, 0.28), 0.04, 0.012
# The first row of names is below the first. Spotlight's cross is right of the second, and within
# the third of the keyboard.
_FIRST_NAMES, _CROSS_FROM, _ABOVE_KEYS = 0.15, 0.7, 0.12


def _is_under_icon(name: Element, listing: Listing) -> bool:
    """A widget is wider than an icon. A suggestion for the web has its symbol beside it."""
    x, y = name.bbox.centre
    icons = (e.bbox for e in listing.elements if not e.label and e.bbox.holds(x, y - _TO_ICON))
    return any(
        _ICON_WIDTHS[0] < icon.width < _ICON_WIDTHS[1] and abs(icon.x - x) < _OFF_NAME
        for icon in icons
    )


def _is_in_grid(name: Element, listing: Listing) -> bool:
    """Its icon can be missed. It stands in one of four columns, with no symbol beside it."""
    box = name.bbox
    beside = any(not e.label and e.bbox.shares_line_with(box) for e in listing.elements)
    return (
        not beside and box.y > _FIRST_NAMES and min(abs(box.x - x) for x in _COLUMNS) < _OFF_COLUMN
    )


def app_in(listing: Listing, name: str) -> Element | None:
    """What to press. In the dock only Messages can be told, as no icon there has a name."""
    names = app_names(name)
    for is_an_apps in (_is_under_icon, _is_in_grid):
        rows = Listing(tuple(e for e in listing.elements if e.label and is_an_apps(e, listing)))
        if found := [e for each in names for e in rows.find_all(each)]:
            return found[0]
    docked = [e for e in listing.named("message") if e.bbox.y > PHONE.bottom_bar]
    return docked[0] if listing.screen == "home" and "Messages" in names and docked else None


def icon_of(app: Element) -> Box:
    """As wide as the icon, which a press on its name opens too."""
    box = app.bbox
    return replace(box, left=max(0, box.x - _HALF_ICON), right=min(1, box.x + _HALF_ICON))


def clear_button(listing: Listing, keys_top: float) -> Element | None:
    """The cross at the end of Spotlight's field, which stands just above the keyboard."""
    ends = (
        e
        for e in listing.elements
        if e.bbox.x > _CROSS_FROM and 0 < keys_top - e.bbox.y < _ABOVE_KEYS
    )
    return next((e for e in ends if not e.label and e.name in ("close", None)), None)
