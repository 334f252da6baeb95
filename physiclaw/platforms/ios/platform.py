"""iOS as a `PhonePlatform`."""

from __future__ import annotations

from physiclaw.listing import Listing
from physiclaw.listing.keypad import keypad
from physiclaw.platforms.ios import (
    apps,
    assistive_touch,
    chat_apps,
    keyboard,
    lock,
    navigation,
    places,
    screens,
    words,
)
from physiclaw.platforms.pin_pad import passcode_keys
from physiclaw.platforms.platform import EditMenu


class Ios:
    button = assistive_touch.BUTTON
    edit_menu = EditMenu(words.PASTE, words.SELECT_ALL, places.MENU_REACH)
    landmark = places.BATTERY

    recognise = staticmethod(screens.recognised)
    shows_status_bar = staticmethod(lock.has_status_clock)
    prompt_advice = staticmethod(words.prompt_advice)
    keyboard_closer = staticmethod(keyboard.done_button)
    keyboard = staticmethod(keyboard.find_keyboard)
    keypad = staticmethod(keypad)
    passcode_keys = staticmethod(passcode_keys)
    app_in = staticmethod(apps.app_in)
    chat_app = staticmethod(chat_apps.chat_app)

    go_home = staticmethod(navigation.go_home)
    go_back = staticmethod(navigation.go_back)
    close_app = staticmethod(navigation.close_app)
    find_app = staticmethod(navigation.find_app)
    bring_up_pad = staticmethod(navigation.bring_up_pad)

    def takes_keys(self, listing: Listing) -> bool:
        return bool(self.keyboard(listing) or self.keypad(listing))
