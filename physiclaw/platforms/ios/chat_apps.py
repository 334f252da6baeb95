"""How Messages, WeChat and WhatsApp lay out a thread. docs/ios.md says what this rests on."""

from __future__ import annotations

from dataclasses import replace

from physiclaw.listing import Box
from physiclaw.platforms.app_names import app_names
from physiclaw.platforms.chats.apps import ChatApp
from physiclaw.platforms.ios.keyboard import find_keyboard

_ON_IOS = Box(0.45, 0.925, 0.55, 0.94), find_keyboard
# The title stands under an avatar, at 0.131 on a phone with a notch and 0.145 on one with an
# island, and at 0.151 from iOS 26. The first date follows at 0.173.
MESSAGES = ChatApp("Messages", 0.162, None, (0.015, 0.06), "above", False, "arrow", *_ON_IOS)
# Each bubble has an avatar beside it, so a wide one of ours begins as far left as theirs.
WECHAT = ChatApp("WeChat", 0.112, None, (0.135, 0.19), "below", False, "return", *_ON_IOS)
WHATSAPP = ChatApp("WhatsApp", 0.112, 0.27, (0.015, 0.06), "above", True, "button", *_ON_IOS)


def chat_app(name: str, margin: float) -> ChatApp:
    """Any other app is read as Messages is, but with bubbles that begin within `margin`."""
    names = [each.casefold() for each in app_names(name)]
    known = (app for app in (MESSAGES, WECHAT, WHATSAPP) if app.name.casefold() in names)
    return replace(next(known, replace(MESSAGES, edge=(0.01, margin))), name=name)
