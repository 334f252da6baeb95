"""The one place that names the platforms. It is apart from `wiring.py`, which is slow to load."""

from __future__ import annotations

from physiclaw.platforms.android.platform import Android
from physiclaw.platforms.desktop import DesktopPlatform
from physiclaw.platforms.ios.platform import Ios
from physiclaw.platforms.platform import PhonePlatform, Platform
from physiclaw.settings import PlatformName


def phone_platform(name: PlatformName = "ios") -> PhonePlatform:
    return Android() if name == "android" else Ios()


def desktop_platform() -> Platform:
    return DesktopPlatform()
