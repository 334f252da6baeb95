"""Android as a `PhonePlatform`."""

from __future__ import annotations

from typing import NoReturn

from physiclaw.errors import PhysiclawError
from physiclaw.gestures import Press, Swipe
from physiclaw.listing import Element, Listing
from physiclaw.listing.keypad import keypad
from physiclaw.platforms.android import keyboard, launcher, lock, navigation, screens
from physiclaw.platforms.pixels import Pixels
from physiclaw.platforms.platform import EditMenu


class Android:
    # It has no Shortcuts, and what its status bar shows comes and goes.
    button = landmark = None
    edit_menu = EditMenu(("Paste", "粘贴"), ("Select all", "全选"), reach=0.13)

    recognise = staticmethod(screens.recognised)
    shows_status_bar = staticmethod(screens.has_status_clock)
    keyboard = staticmethod(keyboard.find_keyboard)
    keypad = staticmethod(keypad)
    passcode_keys = staticmethod(lock.passcode_keys)
    app_in = staticmethod(launcher.app_in)

    go_home = staticmethod(navigation.go_home)
    go_back = staticmethod(navigation.go_back)
    close_app = staticmethod(navigation.close_app)
    find_app = staticmethod(launcher.find_app)
    bring_up_pad = staticmethod(lock.bring_up_pad)

    def takes_keys(self, listing: Listing) -> bool:
        return bool(self.keyboard(listing) or self.keypad(listing))

    def prompt_advice(self, listing: Listing) -> None:
        return None

    def keyboard_closer(self, listing: Listing, picture: Pixels) -> Element | Press | Swipe | None:
        """Some apps take Back for themselves, so the keyboard's own arrow comes first."""
        if not (keys := self.keyboard(listing)):
            return None  # Back would leave a page that has only a keypad of its own
        arrows = [e for e in listing.named("down") if e.bbox.y > keys.top]
        return arrows[-1] if arrows else navigation.way_back(picture)

    def chat_app(self, name: str, margin: float) -> NoReturn:
        reason = "the owner's thread works only on an iPhone, whose Shortcuts it needs"
        raise PhysiclawError("watch", reason, "Leave `watch.owner` unset, and use `notify.urls`.")
