"""Find an app on the home screen, or among Spotlight's results."""

from __future__ import annotations

from dataclasses import replace

from physiclaw.listing import PHONE, Box, Element, Listing
from physiclaw.platforms.ios.words import app_names

# From an app's name up to the middle of its icon (home_dock_four_icons).
_TO_ICON = 0.05
_HALF_ICON, _COLUMNS = 0.077, (0.155, 0.385, 0.615, 0.845)


def _is_under_icon(name: Element, listing: Listing) -> bool:
    """A widget is wider than an icon. A suggestion for the web has its symbol beside it."""
    x, y = name.bbox.centre
    icons = (e.bbox for e in listing.elements if not e.label and e.bbox.holds(x, y - _TO_ICON))
    return any(0.1 < icon.width < 0.28 and abs(icon.x - x) < 0.04 for icon in icons)


def _is_in_grid(name: Element, listing: Listing) -> bool:
    """Its icon can be missed. It stands in one of four columns, with no symbol beside it."""
    box = name.bbox
    beside = any(not e.label and e.bbox.shares_line_with(box) for e in listing.elements)
    return not beside and box.y > 0.15 and min(abs(box.x - x) for x in _COLUMNS) < 0.012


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
    ends = (e for e in listing.elements if e.bbox.x > 0.7 and 0 < keys_top - e.bbox.y < 0.12)
    return next((e for e in ends if not e.label and e.name in ("close", None)), None)
