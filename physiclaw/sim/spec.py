"""The hidden truth about one rig.

The world is measured in millimetres on the plane of the glass, as complex numbers: x to the phone's
right, y towards its bottom, 0 where the screen's centre was first put.
"""

from __future__ import annotations

import cmath
import math
import random
from dataclasses import dataclass
from typing import Literal

from physiclaw.settings import PlatformName
from physiclaw.sim.board.dialects import DIALECTS, Dialect


@dataclass(frozen=True)
class Handset:
    width_pt: int
    height_pt: int
    scale: int
    mm_per_pt: float
    status_pt: int
    toolbar_pt: int
    """Safari's page lies between the status bar and its toolbar."""
    corner_pt: float
    cutout: tuple[float, float, float]
    """The top, width and height of the Dynamic Island. A notch starts above the screen."""
    user_agent_of: str = "iPhone 15"
    """By Playwright's name for the device."""


# iPhone 15, 15 Pro Max, 13 mini, 11 and 16 Pro. None has a Home button.
HANDSETS = (
    Handset(393, 852, 3, 0.1657, 59, 134, 55, (11, 126, 37)),
    Handset(430, 932, 3, 0.1657, 59, 134, 55, (11, 126, 37)),
    Handset(375, 812, 3, 0.1536, 50, 133, 44, (-20, 175, 57)),
    Handset(414, 896, 2, 0.1558, 48, 133, 41.5, (-20, 230, 53)),
    Handset(402, 874, 3, 0.1657, 62, 134, 62, (14, 126, 37)),
)
# The commonest size of page, and about those of a Pixel 7 and a Xiaomi 13.
ANDROID_HANDSETS = (
    Handset(360, 800, 3, 0.1867, 32, 80, 26, (9, 16, 16), "Pixel 7"),
    Handset(412, 915, 3, 0.1601, 40, 80, 24, (11, 22, 22), "Pixel 7"),
    Handset(393, 873, 3, 0.1687, 36, 80, 34, (10, 18, 18), "Pixel 7"),
)
HOME_BAR_PT = 34
"""A swipe up from this strip at the bottom of the screen belongs to the system."""
_LIQUID_GLASS = 26
# Of the rigs, so many fire the coil when their port is opened.
_FIRING_SHARE = 0.5


@dataclass(frozen=True)
class Software:
    """The phone's system, and how its owner has set it up."""

    platform: PlatformName = "ios"
    version: Literal[18, 26] = 18
    language: Literal["en", "zh"] = "en"
    messages_in_dock: bool = True
    always_on: bool = False
    album_art: bool = False
    """On the lock screen, where it makes the clock small."""
    first_use: bool = False
    """It asks before the first paste, and before each Shortcut's first run."""
    fetch_s: float = 0.5
    """How long the clipboard's Shortcut takes."""
    three_buttons: bool = False
    """Android's bar, in place of gestures."""
    pattern_lock: bool = False

    @property
    def is_liquid_glass(self) -> bool:
        """The look that came with iOS 26."""
        return self.version >= _LIQUID_GLASS


@dataclass(frozen=True)
class RigSpec:
    seed: int
    dialect: Dialect
    handset: Handset
    phone_turn_deg: float
    x_axis: complex
    """Where a millimetre along the machine's X takes the carriage; likewise `y_axis`."""
    y_axis: complex
    placing_error: complex
    """How far from the page's centre a person puts the tip."""
    focal_px: float
    px_per_mm: float
    tilt_deg: float
    tilt_towards_deg: float
    roll_deg: float
    aim: complex
    barrel: float
    blur_px: float
    noise: float
    glare: float
    glare_at: complex
    fires_on_open: bool
    jpeg_quality: int
    moire: float
    """How deep the bands are where the screen's pixels beat against the sensor's."""
    moire_px: complex
    """From one such band to the next."""
    shadow: float
    """The share of the room's light that the arm blocks."""
    shadow_at: complex
    """How far from the arm its shadow falls."""
    room_light: float
    """1 is a lit room. At a tenth the bed is as dark as the bezel."""
    backlash_mm: float
    """The play in each belt."""
    touch_noise_mm: float = 0.15
    touch_loss: float = 0.0
    """The share of presses that the glass does not feel."""
    stray_touches: float = 0.0
    """The chance that a press comes with a touch from elsewhere."""
    belt_slip: float = 0.0
    """The share of one motor's forward travel that is lost."""
    markers: bool = True
    lockable_optics: bool = True
    """False is a camera on macOS that refuses UVC requests."""
    backend: Literal["V4L2", "DSHOW", "AVFOUNDATION"] = "V4L2"
    latency_s: float = 0.1
    """From the taking of a frame to its arrival."""
    two_step_shortcut: bool = False
    software: Software = Software()

    @classmethod
    def from_seed(cls, seed: int, platform: PlatformName = "ios") -> RigSpec:
        pick, handsets = random.Random(seed), HANDSETS if platform == "ios" else ANDROID_HANDSETS

        def within(radius: float) -> complex:
            return complex(pick.uniform(-radius, radius), pick.uniform(-radius, radius))

        def every(step: int, first: int) -> bool:
            return seed % step == first

        x_axis = pick.choice([1, -1, 1j, -1j])
        y_axis = x_axis * pick.choice([1j, -1j])
        return cls(
            seed,
            DIALECTS[seed % len(DIALECTS)],
            handsets[seed % len(handsets)],
            phone_turn_deg=pick.uniform(-5, 5),
            # No belt has quite its nominal pitch, and no frame is quite square.
            x_axis=x_axis * (1 + within(0.003)),
            y_axis=y_axis * (1 + within(0.003)),
            placing_error=within(4),
            focal_px=pick.uniform(1300, 1550),
            px_per_mm=pick.uniform(6.7, 7.2),
            tilt_deg=pick.uniform(0, 15),
            tilt_towards_deg=pick.uniform(0, 360),
            roll_deg=pick.choice([90, 270]) + pick.uniform(-3, 3),
            aim=within(3),
            barrel=pick.uniform(0.02, 0.12),
            blur_px=pick.uniform(0.45, 0.7),
            noise=pick.uniform(1.5, 3.5),
            glare=pick.uniform(5, 30),
            glare_at=within(40),
            fires_on_open=pick.random() < _FIRING_SHARE,
            jpeg_quality=pick.randint(60, 90),
            moire=pick.uniform(0.01, 0.04),
            moire_px=cmath.rect(pick.uniform(8, 40), pick.uniform(0, math.pi)),
            shadow=pick.uniform(0.2, 0.6),
            shadow_at=within(16),
            backlash_mm=pick.uniform(0, 0.3),
            room_light=pick.uniform(0.04, 0.1) if every(4, 3) else 1.0,
            software=Software(
                platform,
                three_buttons=every(2, 1),
                version=26 if seed % 2 else 18,
                messages_in_dock=not every(3, 2),
                always_on=every(5, 1) or every(5, 4),
                album_art=every(7, 4),
            ),
        )
