"""Which of the system's screens is this?"""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from physiclaw.listing import MIDDLE, PHONE, Element, Listing, Rect, Screen
from physiclaw.platforms.ios import lock, places
from physiclaw.platforms.ios.alerts import find_alert
from physiclaw.platforms.ios.dock import DockIcon, find_dock
from physiclaw.platforms.ios.keyboard import find_keyboard
from physiclaw.platforms.ios.send_arrow import with_send_arrow
from physiclaw.platforms.ios.words import prompt_advice
from physiclaw.platforms.pixels import HEIGHT, WIDTH, Pixels, brightest, in_points

# Of the screen: the word on the Search button is narrower than the first. The switcher has no
# words above the second, and the names of its cards between the others.
_SEARCH_WIDTH, _CARDS_FROM, _CARD_NAMES = 0.18, 0.09, (0.1, 0.16)
# Steps of colour: a card's edge over half of the width, and an icon's. Wallpaper has the last share
# of the latter at most.
_CARD_EDGE, _ICON_EDGE, _ICON_EDGE_SHARE = 12, 20, 0.002


def _with_dock(elements: tuple[Element, ...], dock: list[DockIcon]) -> list[Element]:
    """One exact row for each icon. Other chat apps' icons are green bubbles too."""
    in_dock = [e for e in elements if not e.label and e.bbox.y > dock[0].box.top]
    rows = [e for e in elements if e not in in_dock]
    for icon in dock:
        names = (e.name for e in in_dock if e.name != "message" and icon.box.holds(*e.bbox.centre))
        name = "message" if icon.is_messages else next(names, None)
        rows.append(Element(0, "icon", "", icon.box, 0.9, name=name))
    return rows


def _is_home(listing: Listing, dock: list[DockIcon]) -> bool:
    """An app's row of pictures has words under or between them, as a dock has not."""
    texts = [e for e in listing.elements if len(e.label) > 1]
    low = [e.bbox for e in texts if e.bbox.y > PHONE.bottom_bar]
    if any(not any(icon.box.overlap(box) for icon in dock) for box in low):
        return False
    # Dark icons on a dark dock have no edges to find.
    search = (
        e
        for e in texts
        if places.SEARCH_BUTTON.holds(*e.bbox.centre) and e.bbox.width < _SEARCH_WIDTH
    )
    return bool(dock) or any(e.label.endswith(("Search", "搜索", "搜尋")) for e in search)


def _is_switcher(points: Pixels, listing: Listing) -> bool:
    """Cards on the wallpaper, with no status bar and no dock."""
    # Only words count, as bare wallpaper can be taken for a picture. The pixels rule out icons.
    if any(e.label and not _CARDS_FROM < e.bbox.y < PHONE.bottom_bar for e in listing.elements):
        return False
    steps = brightest(np.abs(points[4:] - points[:-4]))
    top, bottom, below = (
        steps[round(start * HEIGHT) : round(end * HEIGHT), 20 : WIDTH - 20]
        for start, end in ((0.13, 0.19), (0.81, 0.87), (0.89, 0.98))
    )
    has_cards = all((edge > _CARD_EDGE).mean(axis=1).max() > MIDDLE for edge in (top, bottom))
    is_titled = any(
        e.label and _CARD_NAMES[0] < e.bbox.y < _CARD_NAMES[1] for e in listing.elements
    )
    return bool(has_cards and is_titled and (below > _ICON_EDGE).mean() < _ICON_EDGE_SHARE)


def _kind(
    points: Pixels, listing: Listing, dock: list[DockIcon], button: Rect | None
) -> Screen | None:
    if lock.asks_for_passcode(listing):
        return "passcode"
    if lock.is_lock_screen(listing):
        return "lock"
    if _is_switcher(points, listing) and not dock:
        return "switcher"
    keyboard = find_keyboard(listing)
    if find_alert(points, listing, keyboard.top if keyboard else 1, button):
        return "alert"
    if keyboard:
        return "keyboard"
    return "home" if _is_home(listing, dock) else None


def recognised(listing: Listing, picture: Pixels, button: Rect | None = None) -> Listing:
    """`listing` with its `screen`, and with the rows that only a knowledge of iOS can give."""
    if len(picture) < places.LEAST_ASPECT * picture.shape[1]:
        return listing
    points = in_points(picture)
    screen = _kind(points, listing, dock := find_dock(points), button)
    if screen == "home":
        rows = _with_dock(listing.elements, dock) if dock else list(listing.elements)
    else:
        rows = with_send_arrow(listing.elements, points)
    advice = prompt_advice(listing)
    notes = (*listing.notes, advice) if advice else listing.notes
    return replace(listing, elements=Listing.of(rows).elements, screen=screen, notes=notes)
